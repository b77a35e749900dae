import gzip
import zipfile

import pytest

from stemreview.readers import limits
from tests.readers.support import exam_record, read, record, refusal, write


@pytest.mark.parametrize("depth", [limits.MAX_DEPTH + 5, 200_000])
@pytest.mark.parametrize(("opener", "closer"), [("[", "]"), ('{"a":', "}")])
def test_deep_nesting(depth, opener, closer):
    path = write("r.jsonl", f'{{"prediction": "a", "reference": {opener * depth}1{closer * depth}}}\n')
    assert f"limit of {limits.MAX_DEPTH} levels" in refusal(path)


def test_long_texts(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_CHARS", 300_000)
    fits, long = "a" * 300_000, "a" * 300_001
    assert read(write("r.jsonl", [record(reference=fits)])).contestants
    for path in (
        write("a.jsonl", [record(prediction=long)]),
        write("b.json", [record(), record(reference=["a", long]), record()]),
        write("c.json", [exam_record("1", {"A": long})]),
        write("d.csv", f"reference,prediction\na,{long}\n"),
    ):
        assert "limit of 300,000 characters" in refusal(path)


@pytest.mark.parametrize(("name", "start"), [("r.json", '[{"reference": "'), ("r.csv", "gold,output\na,")])
def test_an_endless_line(name, start, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARS", 2**20)
    assert "limit of 1 MiB" in refusal(write(name, start + "a" * 2**21))


def test_a_huge_file_is_refused_unread():
    path = write("r.jsonl", [record()])
    with path.open("r+b") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "limit of 8 GiB" in refusal(path)


def test_compression_bombs(monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 2**20)
    monkeypatch.setattr(limits, "FREE_TABLE_BYTES", 2**23)
    blanks = b" " * 2**24
    assert "times its compressed size" in refusal(write("r.json.gz", gzip.compress(blanks)))
    with zipfile.ZipFile("r.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", blanks)
    assert "times its compressed size" in refusal("r.xlsx")


def test_too_many_fields_or_columns():
    assert "1,000 fields" in refusal(write("r.jsonl", [record(n, {f"f{n}": "a"}, {}) for n in range(1100)]))
    assert "20,000 columns" in refusal(write("r.csv", ",".join(f"c{n}" for n in range(20_001)) + "\n"))


def test_a_bomb_is_refused_before_its_rows_are_parsed(monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 2**23)
    path = write("r.csv.gz", gzip.compress(b'gold,output\n"a"broken,b\n' + b"a,b\n" * 2**22))
    assert "times its compressed size" in refusal(path)
