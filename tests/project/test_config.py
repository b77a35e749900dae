from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.data.options import ReadOptions
from stemreview.errors import StemreviewError, WriteError
from stemreview.project.config import Config, read_config, save_columns, save_pipeline
from stemreview.scorer.custom import MappingStage, RegexStage
from stemreview.scorer.pipeline import Pipeline

PATH = Path("stemreview.toml")
COMMENTED = """\
# Why we score this way
preset = "squad"
field = "A"  # the first option

# Our own stage
[stage.variants]
mapping = { "臺" = "台" }  # as the ministry writes it
"""


def read(text):
    PATH.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_config(PATH)


def test_an_empty_file_says_nothing_and_an_empty_list_says_no_stages():
    assert read("") == Config()
    assert read("\ufeffstages = []\r\n").stages == ()


def test_paths_are_from_the_file_or_from_home(tmp_path):
    path = tmp_path / "project" / PATH
    path.parent.mkdir()
    path.write_text("annotations = 'verdicts'\nreferences = '~/gold.json'")
    config = read_config(path)
    assert (config.annotations, config.reading.references) == (
        path.parent / "verdicts",
        tmp_path / "gold.json",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nstages = [", "not valid TOML"),
        ("field = 'a'\nfield = 'b'\n", "line 2"),
        ("field = " + "9" * 5000, "not valid TOML"),
        ("stages = " + "[" * 5000, "nested"),
        ("field = '臺'".encode("big5"), "Save it as UTF-8"),
        ("feild = 'A'", "Did you mean `field`?"),
        ("[pipeline]\nstages = []", "unknown key `pipeline`"),
        ("stages = 'lower'", "Expected `array`, got `str` - at `stages`"),
        ("stages = [1]", "at `stages[0]`"),
        ("stages = ['lowre']", "lowre"),
        ("stages = ['lower', 'lower']", "listed twice"),
        ("preset = 'loose'", "Choose one of"),
        ("preset = 'squad'\nstages = []", "Keep one"),
        ("match = 'fuzzy'", "fuzzy"),
        ("field = 1", "at `field`. Put text in quotes"),
        ("annotations = ''", "no path"),
        ('annotations = "C:\\new"', "single quotes"),
        ('annotations = "a\\u0000"', "no path"),
        ("annotations = '~no-such-login/x'", "no path"),
        ("stage = 1", "a stage under [stage.NAME]"),
        ("[stage.x]", "either `pattern` or `mapping`"),
        ("[stage.x]\npattern = 'a'\nmapping = {}", "either `pattern` or `mapping`"),
        ("[stage.x]\npatern = 'a'", "in [stage.x]"),
        ("[stage.x]\npattern = '('", "'x'"),
        ("[stage.x]\npattern = 'a'\nside = 'left'", "stage.x.side"),
        ("[stage.x]\nmapping = { a = 1 }", "in [stage.x]. Put text in quotes"),
        ("[stage.lower]\npattern = 'a'", "lower"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_mistake_names_the_file_and_the_remedy(text, message):
    with pytest.raises(StemreviewError) as raised:
        read(text)
    assert str(raised.value).startswith(str(PATH))
    assert message in str(raised.value)


def test_saving_keeps_comments_other_keys_and_the_users_stages():
    custom = read(COMMENTED).custom
    save_pipeline(PATH, Pipeline(("space", "variants"), "contains", custom))
    assert read_config(PATH) == Config(("space", "variants"), "contains", custom, "A")
    assert set(COMMENTED.splitlines()) - set(PATH.read_text().splitlines()) == {'preset = "squad"'}


@pytest.mark.parametrize(
    "before",
    [
        "",
        "field = 'A'",
        "[stage.own]\r\npattern = 'x'\r\n",
        "[stage.own]\npattern = 'x'",
        "stage.own.pattern = 'x'\n",
        "stage.own.pattern = 'x'\nfield = 'A'\nstage.own.side = 'both'\n",
        "stage = { own = { pattern = 'x' } }\n",
        "[stage]\nown = { pattern = 'x' }\n",
    ],
)
def test_a_stage_in_use_is_defined_in_a_file_of_any_style(before):
    own = read(before).custom
    used = (RegexStage("cut", r"(?s)^.*#### \\", "", "reference"), MappingStage("map", (("a.b", "'"),)))
    save_pipeline(PATH, Pipeline(("cut", "map"), "exact", (*own, *used, RegexStage("unused", "y"))))
    saved = read_config(PATH)
    assert (saved.stages, set(saved.custom)) == (("cut", "map"), {*own, *used})


@given(st.text(st.sampled_from("a臺'\"\\\n\r\t\0\x1b\x7f\ud800 #e"), min_size=1, max_size=4))
def test_whatever_is_saved_opens_again(name):
    before = read(COMMENTED)
    reading = ReadOptions(reference_key=name, prediction_keys=(name, "b"))
    try:
        save_columns(PATH, reading)
    except WriteError:
        assert set(name) & {"\x1b", "\ud800"}
        assert read_config(PATH) == before
    else:
        assert read_config(PATH) == Config(before.stages, None, before.custom, "A", None, reading)


def test_a_file_that_has_become_broken_is_not_saved_over():
    PATH.write_text("stages = [")
    with pytest.raises(StemreviewError, match="not valid TOML"):
        save_pipeline(PATH, Pipeline())
    assert PATH.read_text() == "stages = ["


def test_dotted_keys_that_cannot_be_edited_leave_the_file_whole():
    text = '[stage.words]\nmapping.a = "b"\nmapping.c = "d"\nwords = true\n'
    before = read(text).pipeline()
    edited = before.with_custom(MappingStage("words", (("e", "f"),), words=True))
    try:
        save_pipeline(PATH, edited, before)
    except WriteError as error:
        assert "[stage.words]" in str(error)  # noqa: PT017 (a later tomlkit may manage the edit)
        assert PATH.read_text() == text
    else:
        assert read_config(PATH).pipeline() == edited
