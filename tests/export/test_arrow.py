"""The Parquet and Arrow exports."""

import json
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import stemreview
from stemreview.cli import commands
from stemreview.data import ReadOptions
from stemreview.errors import StemreviewError
from stemreview.export import arrow
from tests.export.reviews import exported, judged, of_pairs, opened
from tests.support import write_records

pytestmark = pytest.mark.parametrize("format", ["parquet", "arrow"])


def table_in(path):
    return pq.read_table(path) if path.suffix == ".parquet" else pa.ipc.open_file(str(path)).read_all()


def jsonl_rows(review):
    """With the opinions as JSON text."""
    rows = map(json.loads, exported(review, "jsonl").read_bytes().splitlines())
    return [{**row, "opinions": json.dumps(row["opinions"])} for row in rows]


def test_the_rows_are_those_of_jsonl(format):
    review = judged()
    assert table_in(exported(review, format)).to_pylist() == jsonl_rows(review)


def test_the_schema_does_not_depend_on_the_rows(format):
    full = table_in(exported(judged(), format))
    empty = table_in(exported(of_pairs(("a", "a")), format, only="fails"))
    assert (len(empty), empty.schema) == (0, full.schema)
    kinds = [full.schema.field(name).type for name in ("note", "correct", "reviewers")]
    assert kinds == [pa.string(), pa.bool_(), pa.list_(pa.string())]


def test_rows_are_written_in_groups_with_their_kept_columns(format, monkeypatch):
    monkeypatch.setattr(arrow, "GROUP_BYTES", 1)
    records = [{"reference": "a", "prediction": str(n), "meta": {"level": n or None}} for n in range(600)]
    review = opened(
        write_records(Path("data/r.jsonl"), records), reading=ReadOptions(extra_keys=("meta.level",))
    )
    table = table_in(exported(review, format))
    assert (table.to_pylist(), table["item"].num_chunks) == (jsonl_rows(review), 3)


def test_an_edited_export_is_imported_again(format):
    write_records(Path("data/r.jsonl"), [("a", "'=b"), (["c", "d"], None), ("e", "f\ud800")])
    path = Path(f"labels.{format}")
    assert stemreview.load("data").export(path) == 3
    table = table_in(path)
    verdicts, notes = ["acceptable", "unacceptable", "unsure"], ["'=x", None, None]
    for name, column in (("verdict", verdicts), ("note", notes)):
        table = table.set_column(table.column_names.index(name), name, [column])
    with (pq.ParquetWriter if format == "parquet" else pa.ipc.new_file)("edited.dat", table.schema) as writer:
        writer.write_table(table)
    result = CliRunner().invoke(commands, ["import", "edited.dat", "data"])
    assert result.exit_code == 0, result.output
    stemreview.load("data").export(path)
    assert table_in(path).select(["verdict", "note"]).to_pydict() == {"verdict": verdicts, "note": notes}


def test_without_pyarrow_nothing_is_written(format, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delattr(stemreview.export, "arrow")
    for name in ("arrow", "parquet"):
        monkeypatch.delitem(sys.modules, f"stemreview.export.{name}", raising=False)
    with pytest.raises(StemreviewError, match=r"pip install 'stemreview\[parquet\]'"):
        exported(judged(), format)
    assert list(Path().glob("*out*")) == []
