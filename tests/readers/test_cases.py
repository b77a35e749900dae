import pytest

from tests.readers.support import outcomes, read, refusal, rows
from tests.support import case, cases, write_case_file

LOADED = {
    "read-nan": [("1", "甲", "甲"), ("2", "nan", None)],
    "read-bom-json": [("1", "甲", "甲")],
    "read-big5": [("1", "天氣很好", "天氣不好")],
    "read-gbk": [("1", "天气很好", "天气不好")],
    "read-big-int": [("1", "70000000000000000001", "70000000000000000002")],
    "read-u2028": [("1", "前\u2028後", "前\x85後\u2029")],
    "read-na-words": [("007", "None", "None"), ("008", "NA", "null")],
    "read-null": [("1", "None", None), ("2", "None", None), ("3", "None", "")],
    "read-many-references": [("1", ("單車", "腳踏車"), "腳踏車"), ("2", (), "單車")],
    "read-cut-line": [("1", "甲", "甲")],
}
SAID = {
    "read-big5": "read as Big5",
    "read-gbk": "read as GBK",
    "read-many-references": "no reference for item 2",
    "read-cut-line": "line 2: the last record is cut off",
}
REFUSED = {
    "read-open-quote": "line 2: a quote is never closed",
    "read-ragged": "line 2: there are more cells than the header's 3, and too few on line 3",
    "read-duplicate-header": "two columns are named 'prediction'",
    "read-empty": "there are no records",
}


@pytest.mark.parametrize("spec", cases("read"))
def test_read_case(spec, tmp_path):
    path, name = write_case_file(tmp_path, spec["file"]), spec["id"]
    if name in REFUSED:
        assert REFUSED[name] in refusal(path)
        return
    dataset = read(path)
    assert rows(dataset) == LOADED[name]
    said = dataset.warnings + dataset.notes
    assert [SAID[name] in message for message in said] == [True] if name in SAID else said == ()


def test_any_reference_may_match_and_none_never_does(tmp_path):
    dataset = read(write_case_file(tmp_path, case("read-many-references")["file"]))
    assert outcomes(dataset.contestants[0]) == [True, False]
