"""Compressed tables and zip archives."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
from pathlib import Path
from random import Random

import pytest

from stemreview.errors import StemreviewError
from stemreview.readers import limits, read_table
from tests.readers.support import contents, names, read, record, refusal, rows, write

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

CSV = "id,reference,prediction\n" + "".join(f"{n},臺北{n},臺北{n % 7}\n" for n in range(600))
APPLE = {"__MACOSX/._run.csv": b"\0\5\26\7", ".DS_Store": b"\0\0\0\1Bud1", "folder/": b""}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


STREAMS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
PACKERS = {**STREAMS, "zip": lambda data: zipped({"run": data})}


@pytest.mark.medium
@pytest.mark.parametrize("suffix", PACKERS)
def test_a_compressed_table_is_the_plain_one(suffix):
    records = [record(str(n)) for n in range(600)]
    for name, content in (("run.csv", CSV.encode("big5")), ("run.jsonl", records), ("run.json", records)):
        plain = write(name, content)
        packed = PACKERS[suffix](plain.read_bytes())
        for path in (write(f"{name}-a/{name}.{suffix}", packed), write(f"{name}-b/{name}", packed)):
            dataset = read(path.parent)
            assert contents(dataset) == contents(read(plain))
            assert (names(dataset), dataset.files, dataset.warnings) == (["run"], (path,), ())
            assert read_table(path).columns == read_table(plain).columns


@pytest.mark.parametrize("suffix", STREAMS)
def test_streams_that_were_joined_are_read_whole(suffix):
    data = CSV.encode()
    path = write(f"run.csv.{suffix}", STREAMS[suffix](data[:1001]) + STREAMS[suffix](data[1001:]))
    assert len(rows(read(path))) == 600


@pytest.mark.parametrize("suffix", PACKERS)
def test_damage_is_never_silent(suffix):
    options = {zstd.CompressionParameter.checksum_flag: 1}
    data = zstd.compress(CSV.encode(), options=options) if suffix == "zst" else PACKERS[suffix](CSV.encode())
    name, random, whole = f"run.csv.{suffix}", Random(1), rows(read(write("run.csv", CSV)))
    places = [random.randrange(12, len(data) - 4) for _ in range(40)]
    for damaged in (data[: len(data) // 2], *(data[:at] + b"\xff\0" + data[at + 2 :] for at in places)):
        try:
            dataset = read(write(name, damaged))
            said = dataset.warnings[0] if rows(dataset) != whole else f"{name}: not damaged"
        except StemreviewError as error:
            said = str(error)
        assert said.startswith(name)
        assert any(cause in said for cause in ("damaged", "cut off", "password"))


@pytest.mark.medium
@pytest.mark.parametrize("suffix", PACKERS)
def test_a_repeated_long_context_is_no_bomb_but_endless_rows_are(suffix, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 2**16)
    monkeypatch.setattr(limits, "FREE_TABLE_BYTES", 2**22)
    monkeypatch.setattr(limits, "FREE_TABLE_LINES", 1000)

    def table(row, count):
        return write(f"run.csv.{suffix}", PACKERS[suffix](b"context,gold,output\n" + row * count))

    long_row = b"hay " * 5000 + b",a,a\n"
    assert len(rows(read(table(long_row, 100)))) == 100
    assert "times its compressed size" in refusal(table(long_row, 300))
    assert "times its compressed size" in refusal(table(b"q,a,a\n", 200_000))


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD])
def test_the_one_table_of_an_archive_gives_its_name(method):
    path = write("Archive.zip", zipped({**APPLE, "README.md": "# Runs", "folder/run.csv": CSV}, method))
    dataset = read(path)
    assert (names(dataset), dataset.warnings) == (["run"], ())
    assert rows(read(write("out.json", {"1": "x"}), references=path))[1] == ("1", "臺北1", "x")


def test_an_archive_of_several_files_opens_as_a_folder():
    members = {
        **APPLE,
        "monday/run.csv": CSV,
        "tuesday/run.csv.gz": gzip.compress(CSV.encode()),
        "gold.jsonl": '{"id": "q1", "answer": "a"}\n{"id": "q2", "answer": "b"}\n',
        "outputs.json": '{"q1": "a", "q2": "x"}',
        "broken.csv": 'gold,output\n"a,b\n',
    }
    path = write("runs.zip", zipped(members))
    dataset = read(path)
    assert (names(dataset), dataset.files) == (["monday/run", "outputs", "tuesday/run"], (path,))
    assert rows(dataset, contestant=1) == [("q1", "a", "a"), ("q2", "b", "x")]
    assert [warning.partition(",")[0] for warning in dataset.warnings] == ["runs.zip/broken.csv"]
    assert "holds 5 files. Unpack it" in refusal(write("out.json", {"q1": "a"}), references=path)


def test_line_aligned_texts_pair_within_an_archive():
    path = write("run.zip", zipped({"gold.txt": "a\nb\n", "predict.txt": "a\nc\n"}))
    assert [row[1:] for row in rows(read(path))] == [("a", "a"), ("b", "c")]


def test_an_archive_of_pictures_in_a_folder_is_passed_over():
    write("data/run.csv", CSV)
    write("data/pictures.zip", zipped({"a.png": b"\x89PNG", "b.png": b"\x89PNG"}))
    assert read("data").warnings == ()


def test_archives_that_are_not_read_say_why():
    data = bytearray(zipped({"run.csv": CSV}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    assert "run.csv has a password" in refusal(write("locked.zip", bytes(data)))
    assert "201 files" in refusal(write("many.zip", zipped({f"{n}.csv": "" for n in range(201)})))
    with tarfile.open("run.csv.tar.gz", "w:gz") as archive:
        archive.add(write("run.csv", CSV))
    assert "tar archive. Unpack it" in refusal(Path("run.csv.tar.gz"))
