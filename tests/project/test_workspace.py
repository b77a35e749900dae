"""Finding the config, the annotations folder and the reviewer. The test's own folder is the home."""

import shutil
import subprocess
from pathlib import Path

import pytest

from stemreview.data.options import ReadOptions
from stemreview.errors import StemreviewError
from stemreview.project.request import Request
from stemreview.project.workspace import Workspace


def make(*paths, text=""):
    for path in paths:
        (Path(path) if path.endswith("/") else Path(path).parent).mkdir(parents=True, exist_ok=True)
        if not path.endswith("/"):
            Path(path).write_text(text)


def find(*paths, **flags):
    return Workspace.find(Request(tuple(map(Path, paths)), **flags))


@pytest.mark.parametrize(
    ("present", "expected"),
    [
        ([], "work/sub/annotations"),
        (["work/.git/"], "work/annotations"),
        (["work/.git"], "work/annotations"),
        (["work/annotations/"], "work/annotations"),
        (["work/annotations/", "runs/annotations/"], "runs/annotations"),
        (["runs/data/annotations/", "runs/annotations/"], "runs/data/annotations"),
        (["annotations/"], "annotations"),
        (["annotations/", "runs/.git/", "work/.git/"], "work/annotations"),
        (["runs/annotations"], "work/sub/annotations"),
    ],
)
@pytest.mark.parametrize("data", ["runs/data", "runs/data/r.jsonl"])
def test_where_the_logs_live(tmp_path, monkeypatch, data, present, expected):
    make("runs/data/r.jsonl", "work/sub/", *present)
    before = set(tmp_path.rglob("*"))
    monkeypatch.chdir("work/sub")
    assert find(f"../../{data}").annotations == tmp_path / expected
    assert set(tmp_path.rglob("*")) == before


def test_nothing_is_looked_for_above_home(tmp_path, monkeypatch):
    make("annotations/", "home/data/", "stemreview.toml", text="field = 'A'")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir("home")
    found = find("data")
    assert (found.annotations, found.field) == (tmp_path / "home/annotations", None)
    assert found.config_path == tmp_path / "home/data/stemreview.toml"


def test_a_flag_beats_the_config_and_the_config_beats_the_search(tmp_path):
    make("p/data/annotations/", "p/stemreview.toml", text="annotations='kept'\nfield='A'\nid_key='n'")
    found = find("p/data", reading=ReadOptions(encoding="big5"))
    assert (found.annotations, found.field) == (tmp_path / "p/kept", "A")
    assert found.reading == ReadOptions(id_key="n", encoding="big5")
    found = find("p/data", annotations=Path("mine"), field="B", reading=ReadOptions(id_key="m"))
    assert (found.annotations, found.field, found.reading.id_key) == (tmp_path / "mine", "B", "m")


def test_the_nearest_config_counts_and_a_second_is_pointed_out():
    for folder in (".", "a", "b"):
        make(f"{folder}/stemreview.toml", text=f"field = '{folder}'")
    found = find("a", "b")
    assert found.field == "a"
    assert found.warnings == ("b/stemreview.toml is not in use: a/stemreview.toml is. Choose with --config.",)
    found = find("a", "b", config=Path("stemreview.toml"))
    assert (found.field, found.warnings) == (".", ())


def test_logs_beneath_the_data_that_are_not_in_use_are_pointed_out():
    make("data/old/me.verdicts.jsonl", "data/annotations/me.verdicts.jsonl")
    Path("loop").symlink_to("loop")
    [warning] = find("data", "data").warnings
    assert "--annotations data/old" in warning
    assert len(find("data", annotations=Path("loop")).warnings) == 2


@pytest.mark.parametrize(
    ("config", "flags", "expected"),
    [
        ("", {}, (("nfkc", "lower", "punct", "space"), "exact", "default")),
        ("stages = ['space', 'nfkc']", {}, (("space", "nfkc"), "exact", "saved")),
        ("", {"stages": ("space", "nfkc")}, (("nfkc", "space"), "exact", "from flags")),
        ("preset = 'squad'\nmatch = 'prefix'", {"preset": "strict"}, ((), "prefix", "from flags")),
        ("stages = []\nmatch = 'prefix'", {"match": "suffix"}, ((), "suffix", "from flags")),
        ("[stage.own]\npattern = 'x'", {"stages": ("nfkc", "own")}, (("own", "nfkc"), "exact", "from flags")),
    ],
)
def test_the_pipeline_and_where_it_comes_from(config, flags, expected):
    make("stemreview.toml", text=config)
    request = Request((), **flags)
    pipeline, origin = Workspace.find(request).pipeline(request)
    assert (pipeline.stages, pipeline.match, origin) == expected


@pytest.mark.skipif(shutil.which("git") is None, reason="git is not installed")
def test_the_reviewer_is_the_flag_then_the_environment_then_git_then_the_login(monkeypatch):
    for name in ("GIT_DIR", "GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LOGNAME", "login")
    subprocess.run(["git", "config", "--global", "user.name", "審閱 者"], check=True)
    assert find(reviewer=" flag ").reviewer == "flag"
    assert find().reviewer == "tester"
    monkeypatch.setenv("STEMREVIEW_REVIEWER", " ")
    assert find().reviewer == "審閱 者"
    monkeypatch.setenv("PATH", "")
    assert find().reviewer == "login"


def test_an_empty_reviewer_is_refused():
    with pytest.raises(StemreviewError, match="--reviewer"):
        find(reviewer=" ")
