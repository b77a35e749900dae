import pytest

from stemreview.errors import InputError
from stemreview.readers import read_table
from tests.readers.support import write


def test_json_becomes_columns_of_text():
    table = read_table(
        write("t.jsonl", '{"item": 1, "a": {"b": 4.10}, "ok": true}\n\n7\n{"item": 2, "list": ["甲", 1]}\n')
    )
    assert table.columns == {
        "item": ["1", "2"],
        "a.b": ["4.10", None],
        "ok": ["true", None],
        "list": [None, '["甲", 1]'],
    }
    assert table.places == ["line 1", "line 4"]
    assert "line 3" in table.warnings[0]


def test_keys_become_the_id_column():
    table = read_table(write("t.json", {"7": {"score": 1}, "9": {"score": None}}))
    assert (table.columns, table.roles.get("id")) == ({"id": ["7", "9"], "score": ["1", None]}, "id")


def test_roles_are_guessed_by_the_usual_names():
    table = read_table(
        write("t.csv", 'Title\nQuestion,Model answer,human\n"天\n氣",b,yes\nc,d,\n'.encode("cp950")), "cp950"
    )
    roles = [table.roles.get(role) for role in ("id", "reference", "prediction", "context")]
    assert roles == [None, None, "Model answer", "Question"]
    assert (table.places, table.columns["human"]) == (["line 3", "line 5"], ["yes", ""])


def test_an_export_is_a_table_like_any_other():
    header = "contestant,item,field,references,prediction,passed,verdict,label,label_source"
    table = read_table(write("t.csv", f"{header}\nr,1,text,a,b,false,,unreviewed,scorer\n"))
    assert [table.roles.get(role) for role in ("id", "reference", "prediction")] == [
        "item",
        "references",
        "prediction",
    ]


def test_a_missing_or_empty_file_is_an_error(tmp_path):
    for path in (tmp_path / "nowhere.csv", tmp_path, write("t.csv", "id,verdict\n")):
        with pytest.raises(InputError):
            read_table(path)


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "cp950"])
def test_the_encoding_of_the_results_is_not_forced_on_a_table_in_unicode(saved_as):
    path = write("t.csv", "id,note\n1,今天的天氣真的很好\n".encode(saved_as))
    assert read_table(path, "cp950").columns["note"] == ["今天的天氣真的很好"]
