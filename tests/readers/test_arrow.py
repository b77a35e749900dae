"""Parquet and Arrow files."""

import datetime
import gzip
import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from stemreview.errors import StemreviewError
from stemreview.readers import limits, read_table
from tests.readers.support import contents, names, read, record, refusal, rows, write
from tests.support import acceptance

RECORDS = [record(f"q{n}", ["a", f"b{n}"], f"b{n}" if n % 7 else None, question="?") for n in range(600)]
PICTURE = b"\x89PNG\0" + bytes(range(256))


def save(name, table):
    """Write records, columns or a table, in the format that the name ends with."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    table = pa.Table.from_pylist(table) if isinstance(table, list) else pa.table(table)
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=170)
    else:
        options = pa.ipc.IpcWriteOptions(compression="lz4" if path.suffix == ".feather" else None)
        new = pa.ipc.new_stream if path.suffix == ".arrows" else pa.ipc.new_file
        with new(str(path), table.schema, options=options) as writer:
            writer.write_table(table, max_chunksize=270)
    return path


@pytest.fixture(params=["r.parquet", "r.arrow", "r.arrows", "r.feather"])
def name(request):
    return request.param


def test_records_are_read_as_from_jsonl(name):
    dataset = read(save(name, RECORDS))
    assert contents(dataset) == contents(read(write("r.jsonl", RECORDS)))
    assert (names(dataset), dataset.warnings, dataset.notes) == (["r"], (), ())


@pytest.mark.parametrize("key", ["id", "question"])
def test_outputs_are_joined_to_their_references(name, key):
    gold = write("gold.jsonl", [{key: f"q{n}", "answer": f"a{n}"} for n in range(300)])
    outputs = [{key: f"q{n}", "model": model, "output": f"a{n}"} for model in "mn" for n in range(299, 0, -1)]
    dataset = read(save(name, outputs), references=gold)
    assert contents(dataset) == contents(read(write("r.jsonl", outputs), references=gold))
    assert [row[1:] for row in rows(dataset, contestant=1)[:2]] == [("a0", None), ("a1", "a1")]


def test_fields_summaries_and_kept_columns_are_as_in_jsonl(name):
    records = [record(f"q{n}", {"city": "Oslo"}, '{"city": "Oslo"}', topic=f"t{n}") for n in range(300)]
    records.append(record(None, None, None, topic="summary"))
    dataset = read(save(name, records), extra_keys=("topic",))
    assert contents(dataset) == contents(read(write("r.jsonl", records), extra_keys=("topic",)))
    assert len(rows(dataset, "city")) == 300


@pytest.mark.medium
def test_the_content_decides_and_not_the_name(name):
    data = save(name, RECORDS).read_bytes()
    for path in (write("data/r.dat", data), write("r.csv", data), write(f"{name}.gz", gzip.compress(data))):
        assert contents(read(path)) == contents(read(name))
    assert names(read("data")) == ["r"]


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (2**63 - 1, pa.int64(), "9223372036854775807"),
        (0.1, pa.float32(), "0.1"),
        (2.5, pa.float64(), "2.5"),
        (float("nan"), pa.float64(), None),
        (None, pa.null(), None),
        (True, pa.bool_(), "true"),
        (Decimal("4.10"), pa.decimal128(5, 2), "4.10"),
        (Decimal("0.0000001"), pa.decimal128(9, 7), "0.0000001"),
        (datetime.date(2024, 3, 5), pa.date32(), "2024-03-05"),
        (datetime.datetime(2024, 3, 5), pa.timestamp("ns"), "2024-03-05"),
        (datetime.datetime(2024, 3, 5, 9, 30), pa.timestamp("ms", "UTC"), "2024-03-05 09:30:00+00:00"),
        (datetime.time(9, 30), pa.time64("ns"), "09:30:00"),
        ("台北", pa.large_string(), "台北"),
        ("台北", pa.dictionary(pa.int8(), pa.string()), "台北"),
        ("台北".encode(), pa.binary(), "台北"),
        ([[0.1, None], []], pa.large_list(pa.list_(pa.float32())), "[[0.1, null], []]"),
        ([{"on": datetime.date(2024, 3, 5)}, None], None, '[{"on": "2024-03-05"}, null]'),
        ([[("a", 1)]], pa.list_(pa.map_(pa.string(), pa.int8())), '[{"a": 1}]'),
    ],
)
def test_each_type_has_its_text(name, value, kind, text):
    column = pa.array([None] * 260 + [value, None], kind)
    assert read_table(save(name, {"cell": column})).columns["cell"][259:] == [None, text, None]


def test_the_views_that_polars_writes_are_text():
    texts = pa.array(["a", None], pa.string_view())
    table = {"reference": texts, "prediction": pa.DictionaryArray.from_arrays([0, 0], texts)}
    assert [row[1:] for row in rows(read(save("r.arrow", table)))] == [("a", "a"), ((), "a")]


def test_structs_are_fields_and_paths(name):
    records = [
        record("1", {"city": "Oslo", "year": 5}, {"city": "Oslo", "year": None}),
        record("2", None, None),
    ]
    assert contents(read(save(name, records))) == contents(read(write("r.jsonl", records)))
    dataset = read(name, reference_key="reference.year", prediction_keys=("prediction.city",))
    assert rows(dataset) == [("1", "5", "Oslo"), ("2", (), None)]


def test_images_and_sounds_are_left_out(name):
    image, sound = {"bytes": PICTURE, "path": "a.png"}, {"array": [0.5], "sampling_rate": 8}
    path = save(name, [record(image=image, frames=[image], doc={"audio": sound}, raw=PICTURE)])
    assert read_table(path).columns == {
        **{key: [value] for key, value in record().items()},
        "image.path": ["a.png"],
        "frames": ['[{"path": "a.png"}]'],
        "doc.audio.sampling_rate": ["8"],
    }
    assert read(path).notes == (f"{name}: binary data is not read: 'raw'",)


def test_images_do_not_count_against_the_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)
    image = {"bytes": PICTURE * 100, "path": None}
    assert len(rows(read(save("r.parquet", [record(str(n), images=[image]) for n in range(100)])))) == 100
    assert "limit" in refusal(save("r.parquet", [record(str(n), "a" * 20_000) for n in range(100)]))


@pytest.mark.parametrize(
    ("index", "columns", "ids"),
    [
        ({"kind": "range", "name": "id", "start": 10, "stop": 14, "step": 2}, {}, ["10", "12"]),
        ({"kind": "range", "name": None, "start": 0, "stop": 2, "step": 1}, {}, ["1", "2"]),
        ("__index_level_0__", {"__index_level_0__": ["q7", "q9"]}, ["q7", "q9"]),
        ("__index_level_0__", {"__index_level_0__": [7, 9]}, ["1", "2"]),
    ],
)
def test_the_index_of_pandas_holds_the_ids_if_it_is_named_or_text(name, index, columns, ids):
    metadata = {"pandas": json.dumps({"index_columns": [index]})}
    table = pa.table({"reference": ["a", "b"], "prediction": ["a", "c"], **columns}, metadata=metadata)
    items = read(save(name, table)).contestants[0].items
    assert [items.shown_id(0), items.shown_id(1)] == ids


@pytest.mark.parametrize(
    ("pattern", "contestant"),
    [
        ("test-{:05}-of-00012.parquet", "test"),
        ("data-{:05}-of-00012.arrow", "run"),
        ("part-{}.parquet", "run"),
        ("part-{:05}-3f2a-c000.snappy.parquet", "run"),
    ],
)
def test_shards_are_one_table(pattern, contestant):
    paths = [save(f"run/{pattern.format(n)}", RECORDS[n * 50 : n * 50 + 50]) for n in range(12)]
    for given in (["run"], paths, paths[5:6]):
        dataset = read(*given)
        assert contents(dataset) == contents(read(write("r.jsonl", RECORDS)))
        assert (names(dataset), dataset.files, dataset.warnings) == ([contestant], tuple(paths), ())


def test_a_missing_or_damaged_shard_is_named():
    save("run/test-00000-of-00002.parquet", RECORDS)
    assert "only 1 of the table's 2 shards" in read("run").warnings[0]
    assert "test-00001-of-00002.parquet: this is not" in refusal(
        write("run/test-00001-of-00002.parquet", "").parent
    )


def saved_dataset(folder, records):
    """A folder as `save_to_disk` writes it, after a `map`."""
    for number, part in enumerate((records[:1], records[1:])):
        write(f"{folder}/data-0000{number}-of-00002.arrow", save(".shard.arrows", part).read_bytes())
    write(f"{folder}/cache-0123456789abcdef.arrow", Path(".shard.arrows").read_bytes())
    write(f"{folder}/state.json", {"_data_files": [{"filename": "data-00000-of-00002.arrow"}]})
    features = {key: {"dtype": "string", "_type": "Value"} for key in records[0]}
    write(f"{folder}/dataset_info.json", {"citation": "", "features": features})
    return Path(folder)


def test_a_saved_dataset_is_results_or_references():
    dataset = read(saved_dataset("run", RECORDS))
    assert (names(dataset), len(rows(dataset)), dataset.warnings) == (["run"], 600, ())
    gold = saved_dataset("gold", [{"id": "1", "answer": "a"}, {"id": "2", "answer": "b"}])
    outputs = write("out.json", {"2": "b", "1": "x"})
    for dataset in (read(outputs, references=gold), read(outputs, gold)):
        assert (rows(dataset), dataset.warnings) == ([("1", "a", "x"), ("2", "b", "b")], ())
    assert read_table(gold).places == [f"record 1 of data-0000{n}-of-00002.arrow" for n in (0, 1)]


def test_real_files_serve_as_references():
    for file, key in (("gsm8k.parquet", "answer"), ("gsm8k_verl.parquet", "reward_model.ground_truth")):
        path = acceptance(f"tools/parquet/{file}")
        answers = pq.read_table(path).flatten()[key].to_pylist()
        dataset = read(write("out.json", answers), references=path, reference_key=key)
        assert [row[1:] for row in rows(dataset)] == [(answer, answer) for answer in answers]
        assert len(answers) == 50


def test_damage_is_an_error_that_names_the_file(name):
    data, random = save(name, RECORDS[:20]).read_bytes(), Random(1)
    assert refusal(write(name, data[: len(data) // 2])).startswith(f"{name}: this is not a whole Parquet")
    errors = []
    for _ in range(60):
        at = random.randrange(len(data))
        try:
            read(write(name, data[:at] + random.randbytes(4) + data[at + 4 :]))
        except StemreviewError as error:
            errors.append(str(error))
    assert errors
    assert [error for error in errors if not error.startswith(name)] == []


def test_an_empty_table_and_equal_names_are_refused(name):
    assert "no records" in refusal(save(name, pa.Table.from_pylist(RECORDS).slice(0, 0)))
    assert "two columns are named 'a'" in refusal(save(name, pa.table([[1], [2]], names=["a", "a"])))


def test_without_pyarrow_the_message_gives_the_command(monkeypatch):
    path = save("data/r.parquet", RECORDS)
    write("data/s.jsonl", RECORDS)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "stemreview.readers.syntax.arrow", raising=False)
    assert "pip install 'stemreview[parquet]'" in refusal(path)
    assert read("data").warnings == (refusal(path),)


def test_other_files_do_not_import_pyarrow():
    code = "import sys, stemreview; stemreview.load('r.jsonl'); sys.exit('pyarrow' in sys.modules)"
    write("r.jsonl", RECORDS)
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
