import pytest

from stemreview.data import derived_id
from stemreview.errors import StemreviewError
from stemreview.scorer.custom import RegexStage
from stemreview.scorer.pipeline import Pipeline
from tests.readers.tools.support import only, pairs, read, rows, write
from tests.support import acceptance


def test_real_queries():
    contestant = only(acceptance("lines"))
    database = RegexStage("database", r"\t.*", side="reference")
    pipeline = Pipeline(("database", "lower", "collapse"), custom=(database,))
    assert (contestant.name, len(contestant.items)) == ("predict", 322)
    assert sum(map(pipeline.passes, rows(contestant))) == 14


def test_id_field_and_context_are_pinned(tmp_path):
    write(tmp_path / "gold.txt", "tea\n")
    (row,) = rows(only(write(tmp_path / "model.txt", " Tea \n")))
    assert (row.item, row.field, row.context, row.prediction) == (
        derived_id(["tea"], ()),
        "text",
        (),
        " Tea ",
    )


@pytest.mark.parametrize(
    ("reference", "prediction"),
    [
        ("gold.txt", "mine.txt"),
        ("REF.TXT", "hyp.txt"),
        ("devReferences.txt", "pred_with_gold_context.txt"),
        ("test.ref", "test.hyp"),
        ("ref.zh", "system.zh"),
        ("參考答案.txt", "甲.txt"),
    ],
)
def test_the_reference_is_known_by_its_name(tmp_path, reference, prediction):
    paths = write(tmp_path / reference, "a\nb\n"), write(tmp_path / prediction, "a\r\nc")
    assert pairs(only(tmp_path)) == pairs(only(*paths)) == [(("a",), "a"), (("b",), "c")]


def test_any_file_can_be_named_as_the_references(tmp_path):
    right, gold = write(tmp_path / "right.dat", "[a]\n"), write(tmp_path / "gold.txt", "{b}\n")
    assert pairs(only(gold, references=right)) == [(("[a]",), "{b}")]


def test_lines_blank_in_both_are_no_items(tmp_path):
    write(tmp_path / "gold.txt", "a\n\nb\n \nc\n\n\n")
    contestant = only(write(tmp_path / "pred.txt", "a\n\n\nx\nc\u2028d\n"))
    assert pairs(contestant) == [(("a",), "a"), (("b",), ""), ((), "x"), (("c",), "c\u2028d")]


def test_unequal_line_counts_are_refused(tmp_path):
    write(tmp_path / "gold.txt", "a\nb\nc\n")
    write(tmp_path / "pred.txt", "a\nc\n")
    with pytest.raises(StemreviewError, match=r"pred\.txt: it has 2 lines and .*gold\.txt has 3"):
        read(tmp_path)


def test_other_texts_in_the_folder_are_passed_over(tmp_path):
    for name in ("gold.txt", "first.txt", "second.txt", "README.txt", "source.txt", "run.py"):
        write(tmp_path / name, "a\nb\n")
    write(tmp_path / "todo.txt", "a\n")
    dataset = read(tmp_path)
    assert ([contestant.name for contestant in dataset.contestants], dataset.warnings) == (
        ["first", "second"],
        (),
    )


def test_numbered_reference_files_are_alternatives(tmp_path):
    write(tmp_path / "ref1.txt", "a\n")
    write(tmp_path / "ref2.txt", "b\n")
    assert pairs(only(write(tmp_path / "hyp1.txt", "b\n"))) == [(("a", "b"), "b")]


def test_several_sets_pair_by_name_or_else_are_refused(tmp_path):
    for split in ("dev", "test"):
        write(tmp_path / f"{split}_gold.txt", f"{split}\n")
        write(tmp_path / f"{split}_pred.txt", "x\n")
    assert [pairs(contestant) for contestant in read(tmp_path).contestants] == [
        [(("dev",), "x")],
        [(("test",), "x")],
    ]
    with pytest.raises(StemreviewError, match=r"could be .* or .*--references"):
        read(write(tmp_path / "model.txt", "x\n"))


def test_references_alone_ask_for_predictions(tmp_path):
    with pytest.raises(StemreviewError, match="no predictions were found"):
        read(write(tmp_path / "gold.txt", "a\n"))


def test_a_table_in_a_text_file_is_not_read_by_line(tmp_path):
    write(tmp_path / "gold.txt", "a\nb\n")
    path = write(tmp_path / "labels.txt", "reference\tprediction\nx\ty\n")
    assert pairs(only(path)) == [(("x",), "y")]


def test_lines_may_end_with_cr_alone(tmp_path):
    write(tmp_path / "gold.txt", "a\rb\r")
    assert pairs(only(write(tmp_path / "pred.txt", "a\nb\rc\n"))) == [(("a",), "a"), (("b",), "b\rc")]


@pytest.mark.parametrize("lines", [["12 cats", "7 dogs"], ["A1", "B2"], ["B12 pills", "no id"]])
def test_answers_that_only_look_like_ids_pair_by_line(tmp_path, lines):
    write(tmp_path / "ref.txt", "\n".join(lines))
    assert only(write(tmp_path / "hyp.txt", "\n".join(lines[::-1]))).predictions["text"] == tuple(lines[::-1])
