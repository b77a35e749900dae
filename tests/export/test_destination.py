from pathlib import Path

import pytest

from stemreview.errors import StemreviewError, WriteError
from stemreview.export.formats import FORMATS, export, format_for
from tests.export.reviews import exported, judge, judged, opened
from tests.support import case, write_case_file

FILE_FORMATS = [name for name, format in FORMATS.items() if format.suffix]


def everything():
    return {path: path.read_bytes() if path.is_file() else None for path in Path().rglob("*")}


def assert_refused(review, format, path, because):
    before = everything()
    with pytest.raises(StemreviewError, match=because):
        export(review, format, Path(path))
    assert everything() == before


@pytest.mark.parametrize("format", FILE_FORMATS)
def test_the_input_and_the_log_are_refused(format):
    review = opened(write_case_file(Path(), case("export-same-path")["file"]))
    judge(review, 0, 1, "unacceptable")
    assert_refused(review, format, "r.jsonl", "is an input")
    assert_refused(review, format, review.log.path, "is a verdict log")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(
    ("target", "kind"),
    [
        ("data/large.jsonl", "an input"),
        ("annotations/second.verdicts.jsonl", "a verdict log"),
        ("own.toml", "the config"),
    ],
)
def test_links_are_seen_through(link, target, kind):
    judged()
    Path("own.toml").write_text('match = "exact"')
    review = opened("data", config=Path("own.toml"))
    link(Path("alias.csv"), target)
    assert_refused(review, "csv", "alias.csv", kind)
    Path("folder").mkdir()
    link(Path("folder/small_evaluation_result.json"), Path(target).absolute())
    assert_refused(review, "result", "folder", kind)


@pytest.mark.parametrize(
    "path", ["new.verdicts.jsonl", "other/NEW.VERDICTS.JSONL", "stemreview.toml", "none/../data/large.jsonl"]
)
def test_protected_names_are_refused_wherever_they_are(path):
    assert_refused(judged(), "jsonl", path, "never writes to")


def test_a_link_to_a_log_that_is_yet_to_be_made_is_refused():
    Path("alias.jsonl").symlink_to("later.verdicts.jsonl")
    assert_refused(judged(), "jsonl", "alias.jsonl", "a verdict log")


def test_a_file_that_failed_to_load_is_an_input_too():
    judged()
    Path("data/broken, old.json").write_text('[{"reference": "a", "prediction": ]')
    assert_refused(opened("data"), "jsonl", "data/broken, old.json", "is an input")


@pytest.mark.parametrize("folder", ["data", "alias"])
def test_result_files_do_not_go_among_the_inputs(folder):
    review = judged()
    Path("alias").symlink_to("data")
    assert_refused(review, "result", folder, "holds the input large.jsonl")


def test_result_files_beneath_the_data_bring_a_warning():
    told = []
    export(judged(), "result", Path("data/results"), warn=told.append)
    assert ["will open as contestants" in warning for warning in told] == [True]


@pytest.mark.medium
@pytest.mark.parametrize("format", FILE_FORMATS)
def test_an_export_among_the_data_is_passed_over_and_can_be_replaced(format):
    path = Path(f"data/labels{FORMATS[format].suffix}")
    first = export(judged(), format, path)
    again = opened("data")
    assert (len(again.dataset.contestants), again.warnings) == (2, [])
    assert export(again, format, path) == first


def test_a_folder_is_no_file_and_a_file_no_folder():
    review = judged()
    Path("file").touch()
    assert_refused(review, "csv", "annotations", r"is a folder.*export\.csv")
    assert_refused(review, "result", "file", "needs a folder")


@pytest.mark.parametrize("format", ["csv", "result"])
@pytest.mark.parametrize("path", ["file/out", "x" * 300, "loop", "nul\0"])
def test_a_path_that_cannot_be_written_is_one_clear_error(format, path):
    Path("file").touch()
    Path("loop").symlink_to("loop")
    with pytest.raises(WriteError, match=r"cannot write.*Choose"):
        export(judged(), format, Path(path))


@pytest.mark.medium
@pytest.mark.parametrize("format", FORMATS)
def test_cancelling_at_any_tick_leaves_the_old_files_whole(format):
    review, ticks = judged(), []
    exported(review, format, tick=lambda: ticks.append(None))
    for path in (*Path().glob("out.*"), *Path().glob("out/*")):
        path.write_text("old")
    before = everything()
    assert ticks
    for allowed in range(len(ticks)):
        left = iter(range(allowed))

        def tick(left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            exported(opened("data"), format, tick=tick)
        changed = {path for path, content in everything().items() if before.get(path) != content}
        # Each result file is replaced on its own, as soon as it is complete.
        assert changed <= {Path("out/large_evaluation_result.json")}


@pytest.mark.parametrize(
    ("path", "format"),
    [
        ("a.CSV", "csv"),
        ("a.xlsx", "xlsx"),
        ("a.htm", "html"),
        ("a.md", "markdown"),
        ("a.txt", "jsonl"),
        ("a", "jsonl"),
    ],
)
def test_the_suffix_chooses_the_format(path, format):
    assert format_for(Path(path)) == format
