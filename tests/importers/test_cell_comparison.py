import pytest

from stemreview.importers.cell_comparison import is_unedited, shows_any_reference, shows_prediction


@pytest.mark.parametrize(
    ("exported", "cell"),
    [
        ("0042", "42"),
        ("18.00", "18"),
        ("12,000", "12000"),
        ("50%", "0.5"),
        ("123456789012345678", "1.23457E+17"),
        ("true", "TRUE"),
        ("3-4", "2026-03-04"),
        ("2021-03-04", "44259"),
        ("3/4", "3月4日"),
        ("May 2018", "May-18"),
        ("1:30", "01:30:00"),
        ("a\r\nb\n", "a\nb"),
        ("'=1", "''=1"),
        (None, ""),
    ],
)
def test_what_a_spreadsheet_does_is_no_edit(exported, cell):
    assert is_unedited(cell, exported)


@pytest.mark.parametrize(
    ("exported", "cell"),
    [
        ("0042", "43"),
        ("-8", "8"),
        ("2.5", "25"),
        ("1234567", "1234568"),
        ("Paris", "paris"),
        ("3-4", "3-5"),
        ("1991", "June 1991"),
        ("June 1991", "June 23, 1991"),
        ("a long text", "a long"),
        ("a b", "ab"),
        (None, "a"),
        ("a", ""),
    ],
)
def test_other_text_is_an_edit(exported, cell):
    assert not is_unedited(cell, exported)


def test_without_a_key_only_the_very_text_will_do():
    assert shows_prediction("a\r\nb", "a\nb")
    assert shows_prediction('["a", "b"]', "a")
    assert shows_prediction(" ", None)
    assert not any(shows_prediction(cell, "0042") for cell in ("42", "0042\n", "", None))


def test_references_may_be_listed_joined_or_one_of_several():
    assert all(shows_any_reference(cell, ["a", "b"]) for cell in ("['b', 'a']", "a | b", "b"))
    assert not shows_any_reference("ab", ["a"])
