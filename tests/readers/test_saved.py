"""Files as they are really saved give the same rows as clean ones, or a message."""

import csv
import gzip
import json

import pytest

from tests.readers.support import read, record, refusal, rows, write

CLEAN = 'id,reference,prediction\n007,"a, b","say ""hi"""\n8,"two\nlines",\n'
ROWS = [("007", "a, b", 'say "hi"'), ("8", "two\nlines", "")]
TEXTS = {
    "cp950": ["今天天氣很好，我們去公園散步。", "許功蓋", "台北"],
    "gbk": ["今天天气很好，我们去公园散步。", "這是繁體字寫成的句子，請問答案是什麼？", "北京大学的图书馆"],
    "cp932": ["今日はいい天気ですね。", "東京都の表示", "ソース"],
    "euc_jp": ["今日はいい天気ですね、公園へ行きましょう。"],
    "cp949": ["오늘은 날씨가 좋아서 공원에 산책하러 갑니다."],
    "cp1251": ["Привет всем друзьям"],
    "cp1252": ["café crème", "Müller’s “idea”", "don’t", "São Paulo"],
}


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        # A test id that held the time would differ between parallel workers.
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.rstrip("\n"),
        'id,reference,prediction\r\n007,"a, b","say ""hi"""\r\n8,"two\nlines",\r\n',
        'id,reference,prediction\r007,"a, b","say ""hi"""\r8,"two\nlines",\r',
        'id;reference;prediction\n007;a, b;"say ""hi"""\n8;"two\nlines";\n',
        'sep=|\nid|reference|prediction\n007|a, b|"say ""hi"""\n8|"two\nlines"|\n',
        'id\treference\tprediction\n007\ta, b\t"say ""hi"""\n8\t"two\nlines"\t\n',
        'id, reference, prediction\n007, "a, b", "say ""hi"""\n8, "two\nlines", \n',
        ',id,reference,prediction,\n0,007,"a, b","say ""hi""",\n1,8,"two\nlines",,\n',
        "Results of the run\nDate:,today,\n\n" + CLEAN,
        "Model, date, and owner\n" + CLEAN,
        ",Reference,Model output\n" + CLEAN,
        CLEAN.replace("\n8", "\n\n,,\n\ufeffid,reference,prediction\n8") + "\n  \n",
    ],
)
def test_delimited_text(content):
    dataset = read(write("r.csv", content))
    assert (rows(dataset), dataset.warnings) == (ROWS, ())


def test_tsv_without_quoting_keeps_its_quotes():
    path = write("r.tsv", 'id\treference\tprediction\n1\t"open\tx\n2\tshut"\t"Hi" he said\n')
    assert rows(read(path)) == [("1", '"open', "x"), ("2", 'shut"', '"Hi" he said')]


def test_a_long_cell_loads_and_the_limit_of_the_csv_module_stays():
    limit = csv.field_size_limit()
    assert (
        rows(read(write("r.csv", f"id,reference,prediction\n1,{'a' * 400_000},b\n")))[0][1] == "a" * 400_000
    )
    assert csv.field_size_limit() == limit < 400_000


@pytest.mark.parametrize("tail", [b"9,c", b'9,c,"cut\nhere', "9,c,甲乙".encode()[:-1]])
def test_a_cut_last_row_is_left_out_with_a_warning(tail):
    dataset = read(write("r.csv", CLEAN.encode() + tail))
    assert rows(dataset) == ROWS
    assert [("5" in warning, "cut off" in warning) for warning in dataset.warnings] == [(True, True)]


def test_short_rows_and_footers_are_reported():
    dataset = read(write("r.csv", CLEAN + "9,c\nTotal: 3\n"))
    assert rows(dataset)[2:] == [("9", "c", None)]
    assert [warning.split(":")[0] for warning in dataset.warnings] == ["r.csv, line 5", "r.csv, line 6"]


def test_a_mostly_blank_reference_column_is_pointed_out():
    assert "blank in 2 of the first 2" in read(write("r.csv", "id,gold,output\n1,,a\n2,,\n")).warnings[0]


@pytest.mark.parametrize(
    ("encoding", "text"), [(name, text) for name, texts in TEXTS.items() for text in texts]
)
def test_a_legacy_encoding_is_recognised_and_named(encoding, text):
    path = write("r.csv", f"id,reference,prediction\n1,{text},{text}\n".encode(encoding))
    assert rows(read(path, encoding=encoding)) == [("1", text, text)]
    dataset = read(path)
    assert rows(dataset) == [("1", text, text)]
    assert "read as" in dataset.notes[0]


def test_central_european_text_is_not_taken_for_western():
    text = "id,reference,prediction\n1,Plzeň,Plzeň\n2,Česko,Česko\n3,Győr,Győr\n"
    dataset = read(write("r.csv", text.encode("cp1250")))
    assert [reference for _, reference, _ in rows(dataset)] == ["Plzeň", "Česko", "Győr"]
    assert "read as Windows-1250" in dataset.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("name", ["r.csv", "r.jsonl", "r.json"])
def test_unicode_needs_no_flag_and_gets_no_note(name, encoding):
    line = json.dumps(record("1", "Plzeň", "天氣"), ensure_ascii=False)
    text = {"r.csv": "id,reference,prediction\n1,Plzeň,天氣\n", "r.jsonl": f"{line}\n", "r.json": f"[{line}]"}
    dataset = read(write(name, text[name].encode(encoding)))
    assert (rows(dataset), dataset.notes) == ([("1", "Plzeň", "天氣")], ())


@pytest.mark.medium
@pytest.mark.parametrize("ascii_rows", [300, 3000])
@pytest.mark.parametrize(("encoding", "text"), [("utf-8", "é"), *((name, TEXTS[name][0]) for name in TEXTS)])
def test_the_first_character_beyond_ascii_may_come_late(encoding, text, ascii_rows):
    content = "id,reference,prediction\n" + f"1,{'the answer ' * 100},x\n" * ascii_rows + f"2,{text},{text}\n"
    assert rows(read(write("r.csv", content.encode(encoding))))[-1] == ("2", text, text)


def test_the_encoding_option_spares_files_that_are_surely_unicode():
    text = f"id,reference,prediction\n1,{TEXTS['gbk'][0]},x\n"
    for encoding in ("gbk", "utf-8", "utf-8-sig", "utf-16"):
        write(f"{encoding}.csv", text.encode(encoding))
    assert len({contestant.items for contestant in read(".", encoding="gbk").contestants}) == 1


def test_the_encoding_option_decides_where_a_few_bytes_could_be_utf8():
    path = write("r.csv", "id,reference,prediction\n1,茅,x\n".encode("gbk"))
    assert (rows(read(path))[0][1], rows(read(path, encoding="gbk"))[0][1]) == ("é", "茅")


@pytest.mark.parametrize("name", ["r.json", "r.jsonl"])
@pytest.mark.parametrize("before", [1, 400])
def test_an_invalid_byte_is_named_by_its_line(name, before):
    path = write(name, [record(n) for n in range(before)] + [record("last", "DAMAGE")])
    path.write_bytes(path.read_bytes().replace(b"DAMAGE", b"\xa4"))
    line = before + 1 if name == "r.jsonl" else 1
    assert f"line {line}: a byte is not valid UTF-8" in refusal(path, encoding="utf-8")


def test_lone_surrogates_and_raw_control_characters_are_kept():
    path = write("r.jsonl", '{"id": 1, "reference": "\\ud83d", "prediction": "a\tb"}\r\n\r\n')
    assert rows(read(path)) == [("1", "\ud83d", "a\tb")]


def test_gzip_of_a_run_still_going_gives_its_whole_records():
    packed = gzip.compress(write("r.jsonl", [record(n, str(n * n)) for n in range(3000)]).read_bytes())
    dataset = read(write("r.jsonl.gz", packed[: len(packed) // 2]))
    found = rows(dataset)
    assert found == [(str(n), str(n * n), "a") for n in range(len(found))]
    assert len(found) > 1000
    assert "gzip data is cut off" in dataset.warnings[0]
