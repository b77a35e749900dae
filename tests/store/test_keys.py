import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.data import derived_id, digest
from stemreview.data.keys import output_key, reference_key
from stemreview.scorer.row import Row
from tests.store.reviews import plain_hash

# Every log depends on these values. If one changes, the code is wrong.
GOLDEN = [
    (
        Row(("Paris",), "paris.", "7", "text", ()),
        "19c07f8f5ef747f1c816969283144c19",
        "34f5b43274a00bc66b938a51022ad75f",
        "451fd98b6ed0",
    ),
    (
        Row(("臺北", "台北"), "７．臺北", "7", "stem", ("首都？", "A.臺北")),
        "ae9b5723810f7241febf839fe9def15d",
        "7b98fa36260cbb34a79c44acd58a00c0",
        "d334cbd33137",
    ),
    (
        Row(("a",), None, "0042", "A", ()),
        "78604a6ce66c6ab0b86be50e2825ee39",
        "ff4d824d016e8ff32a2265ed70c0cf33",
        "604a0386612f",
    ),
    (
        Row(("a",), "", "0042", "A", ("",)),
        "eff39f4eefaa2d5f137c110afc05a40b",
        "12f5d3e04f5956401730314b149d4fad",
        "f67346e98af3",
    ),
    (
        Row((), "a", "", "text", ()),
        "654dc7c87ae21a5eec44d29a5585a29d",
        "2c2800d24780abbf36283aba4e569d16",
        "6c15b95c2e02",
    ),
    (
        Row(("\ud800", "😀", "！"), "x\udfffy", "\udc80", "text", ("\ud83d",)),
        "fd26014a0510c5f5784da381bb1085a3",
        "e9e1b1abfdb2cce4e860d1208c4892ec",
        "edefba48583a",
    ),
    (
        Row(('\x00\x08\t\n\x0c\r\x1b\x1f"\\/',), "\x7f\x85\u2028\ufeff", "1", "text", ()),
        "268e8fcad365a1d4a90a8e8d200271b0",
        "7c747dd0af5355bdc0c1870feed5a25c",
        "b0015bc06521",
    ),
]

texts = st.text(st.characters(exclude_categories=()) | st.sampled_from('\ud800\udfff\0\n\x7f"\\'), max_size=6)
several = st.lists(texts, max_size=3).map(tuple)


def keys(row):
    return output_key(row), reference_key(row), derived_id(row.references, row.context)


@pytest.mark.parametrize(("row", "output", "reference", "derived"), GOLDEN, ids=range(len(GOLDEN)))
def test_the_keys_are_frozen(row, output, reference, derived):
    assert keys(row) == (output, reference, derived)


@given(st.builds(Row, several, st.none() | texts, texts, texts, several, response=st.none() | texts))
def test_the_keys_follow_the_formula(row):
    references, context = sorted(row.references), plain_hash(list(row.context)) if row.context else None
    response = [] if row.response is None else [plain_hash(row.response)]
    assert keys(row) == (
        plain_hash(["output", row.item, row.field, references, context, row.prediction, *response]),
        plain_hash(["reference", row.item, row.field, references, context]),
        plain_hash(["item", references, context])[:12],
    )


@pytest.mark.medium
@pytest.mark.parametrize("lone", ["", "\ud800"], ids=["without a surrogate", "with one"])
def test_every_code_point_hashes_by_the_formula(lone):
    text = lone + "".join(map(chr, (*range(0xD800), *range(0xE000, 0x110000))))
    assert digest([text]) == plain_hash([text])


def test_neither_the_contestant_nor_the_order_of_references_counts():
    row = Row(("a", "b"), "c", "1", contestant="first")
    assert keys(row._replace(references=("b", "a"), contestant="second")) == keys(row)
