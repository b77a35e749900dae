import pytest

from stemreview.errors import StemreviewError
from stemreview.scorer.rules import TEXT_RULES, rule_named

PLAIN_RULES = {name for name in TEXT_RULES if not rule_named(name).judge}


@pytest.mark.parametrize(
    ("reference", "prediction", "rules"),
    [
        ("cat", "cat", PLAIN_RULES),
        ("", "", PLAIN_RULES),
        ("", "cat", set()),
        ("cat", "", set()),
        ("cat", "cats", {"contains", "prefix"}),
        ("cat", "my cat", {"contains", "contains-words", "suffix", "f1:0.5"}),
        ("cat", "my cat sat down", {"contains", "contains-words"}),
        ("red cat", "cat red", {"f1:0.5"}),
        ("red cat", "one red\ncat ran far too fast", {"contains-words"}),
        ("go", "go go go go", {"contains", "contains-words", "prefix", "suffix"}),
        ("台北", "在台北市", {"contains", "contains-words", "f1:0.5"}),
        ("台北市", "新北市", {"f1:0.5"}),
        ("5度", "約25度整", {"contains"}),
    ],
)
def test_which_rules_match(reference, prediction, rules):
    assert {rule for rule in PLAIN_RULES if rule_named(rule).matches(reference, prediction)} == rules


def test_an_f1_exactly_on_the_threshold_matches():
    assert rule_named("f1:0.2").matches("a", "a b c d e f g h i")
    assert not rule_named("f1:0.2001").matches("a", "a b c d e f g h i")
    assert rule_named("f1:1").matches("a b", "b a")


@pytest.mark.parametrize("rule", ["f1", "f1:", "f1:0", "f1:1.1", "f1:-1", "f1:nan", "f1:half"])
def test_f1_needs_a_threshold(rule):
    with pytest.raises(StemreviewError, match="above 0 and up to 1"):
        rule_named(rule)


def test_an_unknown_rule_lists_the_rules():
    with pytest.raises(StemreviewError, match=r"'fuzzy'.*contains-words"):
        rule_named("fuzzy")
