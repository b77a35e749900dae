"""Kaldi's text and sclite's trn."""

import pytest

import stemreview
from stemreview.data import derived_id
from stemreview.errors import StemreviewError
from tests.readers.tools.support import only, read, rows, write

SAID = ["the kettle is on", "shut the garden gate", "we leave at noon"]
HEARD = ["the cattle is on", "shut garden gate now", "we leave at noon"]
IDS = ["u1", "u2", "u3"]
RIGHT = list(zip(IDS, SAID, HEARD, strict=True))
KALDI, TRN = "{0} {1}\n", "{1} ({0})\n"


def text(form, texts, ids=IDS, order=(0, 1, 2)):
    return "".join(form.format(ids[index], texts[index]) for index in order)


def found(contestant):
    return [(row.item, *row.references, row.prediction) for row in rows(contestant)]


def load(folder, references, predictions, suffix=".txt"):
    write(folder / f"ref{suffix}", references)
    write(folder / f"hyp{suffix}", predictions)
    return read(folder)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
@pytest.mark.parametrize("forms", [(KALDI, KALDI), (TRN, TRN), (KALDI, TRN), (TRN, KALDI)])
@pytest.mark.parametrize(
    "ids",
    [
        "u1 u2 u10",
        "a1 b1 c2",
        "1089-134686-0000 1089-134686-0001 19-198-0001",
        "BAC009S0764W0121 BAC009S0764W0122 BAC009S0765W0121",
        "sw02001-A_000098-001156 sw02001-B_000098-001156 en_4156-A_030185-030248",
        "spk1-utt1 spk1-utt2 s22-b",
        "011c0201 4k0c0301 440c040a",
        "fadg0_si1279 faks0_sa1 mdab0_sx49",
        "kettle.wav clips/gate.flac page.PNG",
        "0001 0002 1000",
        "話者_1 話者_2 話者_3",
        "utt1 utt2 19-198-0001",
    ],
)
def test_lines_pair_by_id_which_is_no_part_of_the_text(tmp_path, ids, forms, order):
    ids = ids.split()
    dataset = load(tmp_path, text(forms[0], SAID, ids), text(forms[1], HEARD, ids, order))
    assert found(dataset.contestants[0]) == list(zip(ids, SAID, HEARD, strict=True))
    assert (dataset.warnings, dataset.notes) == (
        (),
        ("hyp.txt: references from ref.txt, paired by utterance id",),
    )


@pytest.mark.parametrize("form", [KALDI, TRN])
@pytest.mark.parametrize(
    "ids", ["spk-a spk-b other-a", "ann_x bob_y cy_z", "1 2 3", "H2O CO2 B12", "u1 u2 intro"]
)
def test_doubtful_ids_count_where_their_order_differs(tmp_path, form, ids):
    ids = ids.split()
    [contestant] = load(tmp_path, text(form, SAID, ids), text(form, HEARD, ids, (2, 0, 1))).contestants
    assert found(contestant) == list(zip(ids, SAID, HEARD, strict=True))


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2)])
@pytest.mark.parametrize("form", [KALDI, TRN])
@pytest.mark.parametrize(
    "ids",
    [
        "1 2 3",
        "0 1 2",
        "spk-a spk-b x-c",
        "a_b a_c b_d",
        "uttA uttB uttC",
        "a/b a/c a/d",
        "语音1 语音2 语音3",
    ],
)
def test_labels_of_sentences_are_ids_in_any_order(tmp_path, form, ids, order):
    ids = ids.split()
    [contestant] = load(tmp_path, text(form, SAID, ids), text(form, HEARD, ids, order)).contestants
    assert found(contestant) == [(ids[n], SAID[n], HEARD[n] if n in order else None) for n in range(3)]


def test_chinese_sentences_have_labels_too(tmp_path):
    said = ["今天天气很好", "我们中午出发", "请把门关上"]
    lines = text(KALDI, said, "123")
    assert found(load(tmp_path, lines, lines).contestants[0]) == list(zip("123", said, said, strict=True))


@pytest.mark.parametrize(
    ("ids", "order", "message"),
    [
        ("101 205 307", (0, 1, 2), "101 and the like are compared as text"),
        ("101 205 307", (2, 0, 1), "though 307 is on line 3"),
        ("ann bob cy", (2, 0, 1), "though cy is on line 3"),
    ],
)
def test_possible_ids_that_stay_in_the_text_are_pointed_out_with_a_flag(tmp_path, ids, order, message):
    ids = ids.split()
    dataset = load(tmp_path, text(KALDI, SAID, ids), text(KALDI, HEARD, ids, order))
    [said] = [line for line in dataset.notes + dataset.warnings if "--id-key 'column 1'" in line]
    assert message in said
    assert found(only(tmp_path, id_key="column 1")) == list(zip(ids, SAID, HEARD, strict=True))


def test_text_that_starts_with_a_series_can_stay_whole(tmp_path):
    references, whole = "Q1 sales rose\nQ2 sales fell\n", "Q1 sales rose"
    [reworded] = load(tmp_path, references, "Q1 sales rose\nThen sales fell\n").contestants
    assert found(reworded)[0][1:] == (whole, whole)
    load(tmp_path, references, references)
    assert found(only(tmp_path))[0] == ("Q1", "sales rose", "sales rose")
    assert found(only(tmp_path, id_key=""))[0] == (derived_id([whole], ()), whole, whole)


@pytest.mark.parametrize(("name", "form"), [("ref.txt", KALDI), ("text", KALDI), ("ref.trn", TRN)])
def test_a_table_of_outputs_takes_its_references_from_transcripts(tmp_path, name, form):
    reference = write(tmp_path / name, text(form, SAID))
    outputs = write(tmp_path / "run.jsonl", [{"id": IDS[n], "hypothesis": HEARD[n]} for n in (2, 0, 1)])
    for dataset in (read(outputs, references=reference), read(reference, outputs), read(tmp_path)):
        assert (found(dataset.contestants[0]), dataset.warnings) == (RIGHT, ())


def test_a_note_tells_two_files_named_text_apart(tmp_path):
    write(tmp_path / "data/text", text(KALDI, SAID))
    write(tmp_path / "exp/text", text(KALDI, HEARD))
    assert "references from data/text," in read(tmp_path).notes[0]


@pytest.mark.parametrize(
    "columns",
    [
        "text,pred_text",
        "sentence,prediction",
        "gt,ocr",
        "text,asr",
        "gt,recognized_text",
        "reference,whisper",
        "transcript,predicted_transcript",
        "human_transcript,asr_transcript",
        "reference_transcription,output",
    ],
)
def test_the_usual_columns_of_transcripts_are_guessed(tmp_path, columns):
    table = "".join(f"{','.join(row)}\n" for row in [("id", columns), *RIGHT])
    assert found(only(write(tmp_path / "run.csv", table))) == RIGHT


def test_a_column_of_recordings_is_shown_and_is_no_part_of_the_key(tmp_path):
    records = [{"clip": "a.wav", "reference": SAID[0], "prediction": HEARD[0]}]
    contestant = only(write(tmp_path / "run.jsonl", records))
    [row] = rows(contestant)
    assert (contestant.inputs, row.item, row.context) == (("clip",), derived_id(SAID[:1], ()), ())


def test_doubtful_ids_count_where_there_are_many(tmp_path):
    lines = "".join(f"spk-{letter} good day\n" for letter in "abcdefghij")
    assert found(load(tmp_path, lines, lines).contestants[0])[0] == ("spk-a", "good day", "good day")


@pytest.mark.parametrize(
    ("form", "names", "ids"),
    [(TRN, ("ref.trn", "hyp.trn"), ["kettle", "gate", "noon"]), (KALDI, ("text", "hyp"), ["7", "12", "3"])],
)
def test_a_file_name_vouches_for_its_ids(tmp_path, form, names, ids):
    write(tmp_path / names[0], text(form, SAID, ids))
    write(tmp_path / names[1], text(form, HEARD, ids))
    assert found(only(tmp_path)) == list(zip(ids, SAID, HEARD, strict=True))


@pytest.mark.parametrize(
    ("references", "predictions"),
    [
        ("Paris (France)|Rome (Italy)|Bern (Switzerland)", "Rome (Italy)|Paris (France)|Bern (Switzerland)"),
        ("SELECT count(*)|SELECT max(t1)|SELECT min(t2)", "SELECT count(*)|SELECT min(t2)|SELECT max(t1)"),
        ("f(x1)|g(x2)", "g(x2)|f(x1)"),
        ("Jaws (1975)|Alien (1979)|Heat (1995)", "Alien (1979)|Jaws (1975)|Heat (1995)"),
        ("water (H2O)|carbon dioxide (CO2)", "water (H2O)|carbon monoxide (CO2)"),
        ("(a1)|(a2)", "(a2)|(a1)"),
        ("B12 pills|D3 drops", "B6 pills|D3 drops"),
        ("1 cup of tea|2 eggs|3 pears", "1 cup of tea|2 eggs|3 plums"),
        ("1. Boil it|2. Pour it", "2. Pour it|1. Boil it"),
        ("0 degrees|5 degrees", "5 degrees|0 degrees"),
        ("0.5 litres|0.7 litres", "0.7 litres|0.5 litres"),
        ("10-year-old boy|19th-century art", "10-year-old girl|18th-century art"),
        ("2020-01-02 at noon|2021-03-04 at ten", "2020-01-02 at noon|2021-03-05 at ten"),
        ("well-known fact|so-called art", "well-known fact|so-called arts"),
        ("max_len = 3|user_name = x", "max_len = 3|username = x"),
        ("a_b = x + 1|a_c = x + 2|a_d = x + 3", "a_b = x + 1|a_c = x + 2|a_d = x + 4"),
        ("the cat sat down|a dog ran off|we went to bed", "a cat sat down|a dog ran off|we went to bed"),
        ("GPT4 says yes|GPT4 says no", "GPT4 says no|GPT4 says yes"),
        (";; a comment|(car x)", ";; a remark|(car x)"),
    ],
)
def test_ordinary_text_keeps_its_lines_and_keys(tmp_path, references, predictions):
    dataset = load(tmp_path, references.replace("|", "\n"), predictions.replace("|", "\n"))
    lines = zip(references.split("|"), predictions.split("|"), strict=True)
    assert found(dataset.contestants[0]) == [(derived_id([line], ()), line, output) for line, output in lines]
    assert (dataset.warnings, dataset.contestants[0].former) == ((), None)


@pytest.mark.parametrize(
    ("form", "suffix"),
    [
        ("{0}\t{1}\r\n", ".txt"),
        ("\ufeff{0}   {1} \n\n", ""),
        ("{1}\t({0})\r\n", ".trn"),
        (" {1}({0}) \n", ".trn"),
        ("{1} ({0} -10423)\n", ".trn"),
        (";; made by a test (today)\n{1} ({0})\n", ".trn"),
    ],
)
def test_spacing_comments_and_scores_are_no_part_of_the_text(tmp_path, form, suffix):
    dataset = load(tmp_path, text(form, SAID), text(form, HEARD, order=(2, 0, 1)), suffix)
    assert (found(dataset.contestants[0]), dataset.warnings) == (RIGHT, ())


def test_only_the_last_parentheses_hold_the_id(tmp_path):
    [contestant] = load(tmp_path, "(%hesitation) yes (uh) (a)\n", "yes (A)\n", ".trn").contestants
    assert found(contestant) == [("a", "(%hesitation) yes (uh)", "yes")]


def test_ids_that_differ_only_by_case_stay_apart(tmp_path):
    [contestant] = load(tmp_path, "yes (a)\nno (A)\n", "nay (A)\nyea (a)\n", ".trn").contestants
    assert found(contestant) == [("a", "yes", "yea"), ("A", "no", "nay")]


@pytest.mark.parametrize("form", [KALDI, TRN])
def test_an_empty_transcript_is_neither_missing_nor_a_fault(tmp_path, form):
    dataset = load(tmp_path, text(form, ["", "", "go on"]), text(form, ["", "um", ""]))
    assert (found(dataset.contestants[0]), dataset.warnings) == (
        [("u1", "", ""), ("u2", "", "um"), ("u3", "go on", "")],
        (),
    )
    assert [row["passed"] for row in stemreview.load(tmp_path).rows()] == [True, False, False]


@pytest.mark.parametrize("form", [KALDI, TRN])
def test_missing_unknown_and_repeated_ids_are_reported(tmp_path, form):
    predictions = text(form, ["first", "stray", "second"], ["u2", "u9", "u2"])
    dataset = load(tmp_path, text(form, SAID), predictions)
    assert dataset.contestants[0].predictions["text"] == (None, "first", None)
    assert [warning.partition("hyp.txt, ")[2] for warning in dataset.warnings] == [
        "line 2: left out 1 line whose id has no reference (u9).",
        "line 3: left out 1 line whose id an earlier line has (u2).",
    ]
    assert "hyp.txt: no output for 2 of 3 items, which count as missing" in dataset.notes


def test_an_id_that_the_references_repeat_pairs_by_order(tmp_path):
    ids = ["u1", "u1", "u3"]
    dataset = load(tmp_path, text(KALDI, SAID, ids), text(KALDI, HEARD, ids, (2, 0, 1)))
    assert dataset.contestants[0].predictions["text"] == tuple(HEARD)
    assert "repeated id u1" in dataset.warnings[0]


def test_a_trn_line_with_no_id_and_an_alternation_are_reported(tmp_path):
    dataset = load(tmp_path, "i { um / uh / @ } see (a)\nbye (b)\n", "i see (a)\nby", ".trn")
    assert found(dataset.contestants[0]) == [("a", "i { um / uh / @ } see", "i see"), ("b", "bye", None)]
    assert "hyp.trn, line 2: left out 1 line with no (id) at the end." in dataset.warnings[0]
    assert "ref.trn, line 1: alternations such as { a / b } are compared as plain text" in dataset.warnings[1]


def test_files_with_other_ids_never_pair_by_position_in_silence(tmp_path):
    others = ["x1", "x2", "x3"]
    with pytest.raises(
        StemreviewError, match=r"none of its lines has an utterance id of ref\.trn, such as u1"
    ):
        load(tmp_path / "a", text(TRN, SAID), text(TRN, HEARD, others), ".trn")
    with pytest.raises(StemreviewError, match="none of its lines has an utterance id"):
        load(tmp_path / "b", text(KALDI, SAID), "x1 hello\n")
    [warning] = load(tmp_path / "c", text(KALDI, SAID), "\n".join(HEARD)).warnings
    assert "Lines pair by position" in warning
    [warning] = load(tmp_path / "d", "spk-a yes\nspk-b no\n", "spk-b no\nspk-c yes\n").warnings
    assert "line 1: lines pair by position, though spk-b is on line 2 of ref.txt" in warning


@pytest.mark.parametrize(
    ("reference", "predictions", "names"),
    [
        ("text", ["hyp.txt", "small.txt"], ["hyp", "small"]),
        ("ref.txt", ["text"], ["text"]),
        ("ref/text", ["small/text", "large/text"], ["large/text", "small/text"]),
        ("data/test/text", ["exp/asr/decode/test/text"], ["text"]),
        ("test/text", ["hyp/text"], ["text"]),
        ("19-198.trans.txt", ["hyp.txt"], ["hyp"]),
    ],
)
def test_kaldis_files_are_told_apart_by_their_names_and_folders(tmp_path, reference, predictions, names):
    paths = [write(tmp_path / name, text(KALDI, HEARD, order=(2, 0))) for name in predictions]
    reference = write(tmp_path / reference, text(KALDI, SAID))
    for name in ("utt2spk", "segments", "wav.scp"):
        write(reference.with_name(name), text(KALDI, "abc"))
    for dataset in (read(tmp_path), read(*paths, reference), read(*paths, references=reference)):
        assert ([contestant.name for contestant in dataset.contestants], dataset.warnings) == (names, ())
        assert found(dataset.contestants[0]) == [RIGHT[0], ("u2", SAID[1], None), RIGHT[2]]


def test_two_files_named_text_ask_which_holds_the_references(tmp_path):
    paths = [write(tmp_path / name / "text", text(KALDI, SAID)) for name in "ab"]
    with pytest.raises(StemreviewError, match="--references"):
        read(*paths)


def test_each_hypothesis_finds_the_set_that_has_its_ids(tmp_path):
    write(tmp_path / "data/dev/text", text(KALDI, SAID, ["d1", "d2", "d3"]))
    write(tmp_path / "data/test/text", text(KALDI, SAID))
    write(tmp_path / "exp/decode/text", text(KALDI, HEARD))
    assert found(only(tmp_path)) == RIGHT


def test_librispeechs_chapters_are_one_set_of_references(tmp_path):
    write(tmp_path / "test-clean/19/198/19-198.trans.txt", text(KALDI, SAID, order=(0, 1)))
    write(tmp_path / "test-clean/26/495/26-495.trans.txt", text(KALDI, SAID, order=(2,)))
    write(tmp_path / "dev-clean/84/121/84-121.trans.txt", "d1 another part\n")
    write(tmp_path / "hyp.txt", text(KALDI, HEARD))
    assert found(only(tmp_path)) == RIGHT


def test_espnets_words_and_characters_each_find_their_references(tmp_path):
    for side, texts in (("ref", SAID), ("hyp", HEARD)):
        write(tmp_path / f"{side}.wrd.trn", text(TRN, texts))
        write(tmp_path / f"{side}.trn", text(TRN, [" ".join(line[:2]) for line in texts]))
    write(
        tmp_path / "result.txt", "id: (u1)\nScores: (#C #S #D #I) 3 1 0 0\nREF: the KETTLE\nHYP: the CATTLE\n"
    )
    characters, words = read(tmp_path).contestants
    assert (found(characters)[0], found(words)) == (("u1", "t h", "t h"), RIGHT)


def test_numbered_reference_files_are_alternatives_by_id(tmp_path):
    write(tmp_path / "ref1.txt", "u1 grey cat\nu2 bye\n")
    write(tmp_path / "ref2.txt", "u2 bye\nu1 gray cat\n")
    assert found(only(write(tmp_path / "hyp.txt", "u2 by\nu1 cat\n"))) == [
        ("u1", "grey cat", "gray cat", "cat"),
        ("u2", "bye", "by"),
    ]


def test_a_text_beside_the_hypotheses_comes_before_others_with_its_ids(tmp_path):
    for folder, texts in (("a", SAID), ("b", HEARD)):
        write(tmp_path / folder / "text", text(KALDI, texts))
        write(tmp_path / folder / "hyp.txt", text(KALDI, HEARD))
    assert [found(one)[0][1] for one in read(tmp_path).contestants] == [SAID[0], HEARD[0]]
