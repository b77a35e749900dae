import os
import stat
from pathlib import Path

import pytest

from stemreview.errors import WriteError
from stemreview.files import atomic_write, short


def write(path, content=b"new"):
    with atomic_write(Path(path), "Try elsewhere.") as stream:
        stream.write(content)


@pytest.fixture
def old():
    Path("old").write_bytes(b"old")
    return Path("old")


def test_missing_folders_are_made():
    write("a/b/file")
    assert [path.read_bytes() for path in Path("a/b").iterdir()] == [b"new"]


def test_the_old_file_is_whole_until_the_end_and_after_an_interruption(old):
    def interrupted():
        with atomic_write(old, "") as stream:
            stream.write(b"new" * 100_000)
            assert old.read_bytes() == b"old"
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_bytes() for path in Path().iterdir()] == [b"old"]


def test_a_private_file_is_private_while_it_is_written_and_after(old):
    old.chmod(0o600)
    with atomic_write(old, ""):
        assert [stat.S_IMODE(path.stat().st_mode) for path in Path().iterdir()] == [0o600, 0o600]
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


@pytest.mark.parametrize("target", ["old", "not yet"])
def test_a_link_stays_a_link(old, target):
    Path("link").symlink_to(target)
    write("link")
    assert Path("link").is_symlink()
    assert Path(target).read_bytes() == b"new"


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write("pipe")
        assert reader.read() == b"new"
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize("path", ["loop", "loop/file", "old/file", "folder", "x" * 300], ids=lambda x: x[:9])
def test_a_path_that_cannot_be_written_is_one_error(old, path):
    Path("loop").symlink_to("loop")
    Path("folder").mkdir()
    with pytest.raises(WriteError, match=rf"^{path}: cannot write \(.+\)\. Try elsewhere\.$"):
        write(path)
    assert sorted(path.name for path in Path().iterdir()) == ["folder", "loop", "old"]


def test_a_path_is_shortened_only_beneath_a_current_folder_that_exists(tmp_path, monkeypatch):
    here = tmp_path / "here"
    here.mkdir()
    monkeypatch.chdir(here)
    assert [short(here / "a"), short(tmp_path / "a"), short(Path("a"))] == [
        Path("a"),
        tmp_path / "a",
        Path("a"),
    ]
    here.rmdir()
    assert short(here / "a") == here / "a"
