"""Bad input gets one message with the remedy, exit code 2, and changes nothing."""

from pathlib import Path

import pytest

from tests.cli.running import run
from tests.support import write_records

MARK = "mark run.jsonl --verdict unsure"


@pytest.fixture(autouse=True)
def _files():
    write_records(Path("run.jsonl"), [("a", "b")])
    write_records(Path("other.jsonl"), [("a", "c")])
    Path("empty").mkdir()
    Path("broken.json").write_text('[\n{"reference": "a" "prediction": "b"}]')
    Path("typo.toml").write_text("feild = 'A'")
    Path("field.toml").write_text("field = 'Z'")
    Path("loop").symlink_to("loop")


def refusal(words):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}

    before = files()
    result = run(*words.split(), code=2)
    assert (result.stdout, files()) == ("", before)
    [error] = [line for line in result.stderr.splitlines() if line.startswith("Error: ")]
    return error


@pytest.mark.parametrize("command", ["", "score", "stages", "causes", "export", "log", "undo 1f"])
@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("absent", ["absent", "path"]),
        ("empty", ["empty"]),
        ("broken.json", ["broken.json", "line 2"]),
        ("run.jsonl --field stem", ["'stem'", "Choose one of: text, all"]),
        ("run.jsonl --stages lowre", ["'lowre'", "lower"]),
    ],
)
def test_every_command_refuses_bad_input(command, words, said):
    error = refusal(f"{command} {words}")
    assert all(part in error for part in said), error


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("score", "PATH"),
        ("scroe run.jsonl", "Did you mean 'score'?"),
        ("score loop", "loop"),
        ("score run.jsonl --match fuzzy", "contains"),
        ("score run.jsonl --match f1:2", "f1"),
        ("score run.jsonl --preset loose", "squad"),
        ("score run.jsonl --preset squad --stages lower", "Pass only one"),
        ("score run.jsonl --config absent.toml", "absent.toml: cannot read the config"),
        ("score run.jsonl --config empty", "empty: cannot read the config"),
        ("score run.jsonl --config typo.toml", "typo.toml: unknown key `feild`. Did you mean `field`?"),
        ("score run.jsonl --config field.toml", "Error: field.toml: The data has no field 'Z'"),
        ("run.jsonl --only nothing", "Choose one of: fails"),
        (MARK, "either --item or --cause"),
        (f"{MARK} --item 1 --cause missing", "either --item or --cause"),
        (f"{MARK} --item 9", "no item '9'. Its ids look like '1'"),
        (f"{MARK} --item 1 --verdict good", "acceptable"),
        (f"{MARK} --item 1 --contestant nobody", "Choose one of: run"),
        (f"{MARK} --item 1 other.jsonl", "other, run"),
        (f"{MARK} --item 1 --annotations other.jsonl", "(it is not a folder)"),
        (f"{MARK} --item 1 --annotations other.jsonl/inside", "another folder with --annotations"),
        (f"{MARK} --item 1 --annotations loop", "another folder with --annotations"),
        ("undo 1f run.jsonl", "`stemreview log` lists the ids"),
    ],
)
def test_a_mistake_in_the_options_names_the_remedy(words, said):
    assert said in refusal(words)
