"""The manual is run, and held against the program."""

import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from stemreview import Scorer
from stemreview.cli import commands
from stemreview.export.formats import FORMATS
from stemreview.project.config import Config, read_config
from stemreview.readers.tools import READERS as TOOL_FORMATS
from stemreview.review.filters import FILTERS
from stemreview.scorer import Cause
from stemreview.scorer.catalogue import CATALOGUE, PRESETS
from stemreview.scorer.rules import MATCH_RULES
from stemreview.tui.keys import SECTIONS
from stemreview.tui.screens.filter_menu import FILTER_KEYS
from tests import screenshot
from tests.support import ROOT, SAMPLE
from tests.tui.driver import running

PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md")}
README = (ROOT / "README.md").read_text(encoding="utf-8")
MANUAL = "\n".join(PAGES.values())
COMMANDS = {
    name: commands.get_command(click.Context(commands), name) for name in commands.list_commands(None)
}


@pytest.fixture
def sample(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "data")
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("*.toml"))


def run(line):
    result = CliRunner().invoke(commands, shlex.split(line, comments=True)[1:], catch_exceptions=False)
    assert result.exit_code == ("# exits 1" in line), f"{line}\n{result.output}"
    return result.stdout


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def check_python(text, capsys):
    """Run the one block of Python in `text`, which must print what its comments say."""
    [code] = blocks(text, "python")
    capsys.readouterr()
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*# (.*)", code) != []


@pytest.mark.medium
@pytest.mark.usefixtures("sample")
async def test_the_readmes_first_screen_leads_from_results_to_a_scorer_in_use(capsys):
    screen = "\n".join(README.splitlines()[:30])
    score, review, check = re.findall(r"`(stemreview .+?)`", screen)
    assert re.search(r"2_numbered +24/48", run(score))
    async with running(Path(review.split()[1])) as app:
        for keys in re.findall(r"press ((?:`.` ?)+)", screen):
            await app.press(*re.findall("`(.)`", keys))
    run(check)
    assert re.search(r"2_numbered .* 44/48", run(score))
    check_python(screen, capsys)


@pytest.mark.usefixtures("sample")
def test_the_readme_commands_run():
    lines = [line for block in blocks(README, "sh") for line in block.splitlines()]
    for line in lines:
        if line.startswith("stemreview "):
            run(line)
    assert Path("labels.jsonl").read_text(encoding="utf-8").count("\n") == 5 * 48
    assert Path("report.html").exists()


async def follow(page, data, **options):
    steps = re.findall(r"```console\n(.*?)```|\| keys \|.*?\n(.*?)\n\n", PAGES[page], re.DOTALL)
    for console, table in steps:
        for command in filter(None, console.split("$ ")):
            line, *shown = command.splitlines()
            assert set(shown) <= set(run(line).splitlines())
        if table:
            async with running(Path(data), **options) as app:
                for row in table.splitlines()[1:]:
                    for key in re.findall(r"`(.+?)`", row.split("|")[1]):
                        await app.press(*([key.lower()] if key.istitle() and key[1:] else key))
                    assert app.session.status is None or app.session.status.tone in ("", "pass"), row


@pytest.mark.medium
@pytest.mark.usefixtures("sample")
async def test_the_example_on_answers_runs_as_written():
    await follow("answers.md", "examples/reasoning", preset="answer")
    assert "table salt" in run("stemreview export examples/reasoning --only algorithm_error")


@pytest.mark.usefixtures("sample")
async def test_the_example_on_speech_runs_as_written(capsys):
    await follow("speech.md", "examples/speech")
    assert re.search(
        r"hyp_styled .* 4\.24%",
        run("stemreview score examples/speech --stages " + ",".join(PRESETS["speech"])),
    )
    check_python(PAGES["speech.md"], capsys)


def test_the_manuals_pairs_of_answers_have_their_outcomes():
    scorer = Scorer(preset="answer")
    table = PAGES["answers.md"].partition("| kind | equal | not equal |")[2].partition("\n\n")[0]
    rows = [line.split(" | ")[1:] for line in table.splitlines()[2:]]
    assert len(rows) == 7
    for cells in rows:
        for cell, passes in zip(cells, (True, False), strict=True):
            for reference, answer in re.findall("`(.+?)` and `(.+?)`", cell):
                assert scorer(answer, reference).passed == passes, (reference, answer)


@pytest.mark.medium
@pytest.mark.usefixtures("sample")
async def test_the_tutorial_runs_as_written():
    await follow("tutorial.md", "data")
    assert "item-number" in read_config(Path("data/stemreview.toml")).stages
    assert run("stemreview export data --only model_error").count("3_chatty") == 20
    assert run("stemreview export data --only confirmed_pass").count("2_numbered") >= 19


@pytest.mark.usefixtures("sample")
@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_that_parses(name):
    examples = re.findall(r"^\s+(stemreview .*)$", COMMANDS[name].help, re.MULTILINE)
    assert examples
    for example in examples:
        words = shlex.split(example)[1:]
        COMMANDS[name].make_context(name, words if name == "review" else words[1:])


def test_every_command_and_option_is_in_the_manual():
    assert [name for name in COMMANDS if not re.search(rf"`stemreview \[?{name}", PAGES["commands.md"])] == []
    flags = {flag for command in COMMANDS.values() for option in command.params for flag in option.opts}
    assert (
        sorted(flag for flag in flags if flag.startswith("--") and not re.search(rf"{flag}\b(?!-)", MANUAL))
        == []
    )


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("stages.md", [*CATALOGUE, *PRESETS, *Cause, *(rule.partition(":")[0] for rule in MATCH_RULES)]),
        ("exports.md", list(FORMATS)),
        ("reviewing.md", [*FILTERS, *FILTER_KEYS.values()]),
    ],
)
def test_every_name_is_on_its_page(page, names):
    assert [name for name in names if not re.search(rf"`{re.escape(name)}[`:]", PAGES[page])] == []


def test_every_tool_format_has_a_line_with_an_example():
    lines = re.findall(r"^\| \[.+?\]\(#.+?\) \| `.+ \|$", PAGES["tool-logs.md"], re.MULTILINE)
    lines += re.findall(
        r"^\| \[.+?\]\((?:llm.md#files|#line-aligned.+|#kaldi.+)\) \| `", PAGES["formats.md"], re.M
    )
    assert len(lines) >= len({reader.read.__module__ for reader in TOOL_FORMATS})


def test_the_table_of_keys_is_the_apps_own():
    rows = PAGES["reviewing.md"].replace("`", "").splitlines()
    keys = [key for section in SECTIONS.values() for key in section]
    assert [key.shown for key in keys if f"| {key.shown} | {key.does} |" not in rows] == []
    assert FILTERS.keys() <= FILTER_KEYS.keys()


def test_every_config_example_is_valid(tmp_path):
    examples = blocks(MANUAL, "toml")
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        assert read_config(tmp_path / "example.toml") != Config()


def test_every_link_leads_somewhere_and_every_page_is_linked():
    for folder, text in ((ROOT, README), *((ROOT / "docs", page) for page in PAGES.values())):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            assert (folder / target).exists(), target
            headings = re.findall(r"^#+ (.+)$", PAGES.get(Path(target).name, text), re.MULTILINE)
            assert anchor in [
                "",
                *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings),
            ]
    assert [name for name in PAGES if f"(docs/{name})" not in README] == []


def test_every_make_target_in_the_manual_exists():
    named = set(re.findall(r"(?:`|^)make ([a-z-]+)", README + MANUAL, re.MULTILINE))
    assert named == set(re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE))


async def test_the_screenshot_is_current():
    def words(svg):
        return "".join(ElementTree.fromstring(svg).itertext()).replace("\n", "")

    assert words(await screenshot.picture()) == words(screenshot.PICTURE.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("typed", "word", "offered"),
    [
        ([], "su", ["suggest"]),
        (["score"], "--pre", ["--preset", "--prediction-key"]),
        (["score", "--stages"], "nfkc,lo", ["nfkc,lower"]),
        (["data", "--preset"], "sq", ["squad"]),
        (["export", "--only"], "ri", ["risky"]),
    ],
)
def test_the_shell_completes_commands_options_and_values(typed, word, offered):
    completer = ShellComplete(commands, {}, "stemreview", "_STEMREVIEW_COMPLETE")
    assert [completion.value for completion in completer.get_completions(typed, word)] == offered
