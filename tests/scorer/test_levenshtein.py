import random

from rapidfuzz.distance import Levenshtein

from stemreview.scorer.levenshtein import EXACT_LENGTH, distance, relative_distance


def han(seed, length):
    return "".join(random.Random(seed).choices([chr(0x4E00 + step) for step in range(500)], k=length))


def test_long_texts_that_are_near_get_their_exact_distance():
    text = han(1, 100_000)
    assert distance(text, f"a{text[:50_000]}b{text[50_001:]}c") == 3
    assert distance(text, "a" * 3000 + text + "b" * 3000) == 6000


def test_long_texts_that_are_far_apart_get_a_close_upper_bound():
    one, other = han(1, 2 * EXACT_LENGTH), han(2, 2 * EXACT_LENGTH + 300)
    exact = Levenshtein.distance(one, other)
    assert exact <= distance(one, other) <= len(other)
    assert distance("山川日月" * 25_000, "山川日火" * 25_000) == 25_000


def test_a_long_preamble_is_not_counted_twice():
    text = han(1, 20_000)
    assert distance(text + "a", han(2, 4000) + text + "b") == 4001


def test_relative_distance_is_a_share_of_the_longer_text():
    assert [relative_distance(*pair) for pair in [("", ""), ("ab", "abcd"), ("a", "")]] == [0, 0.5, 1]


def test_small_losses_all_through_a_long_text_do_not_add_up_to_another_text():
    generator = random.Random(0)
    text = "".join(chr(0x4E00 + generator.randrange(3000)) for _ in range(60_000))
    kept = "".join(char for char in text if generator.random() > 0.1)
    assert len(text) - len(kept) <= distance(text, kept) < 0.25 * len(text)


def test_skipped_and_added_passages_shift_no_later_piece():
    generator, text = random.Random(0), han(1, 60_000)
    passages = [text[start : start + 200] for start in range(0, len(text), 200)]
    heard = "".join(generator.choices([part, part[40:], part + "um" * 20], [8, 1, 1])[0] for part in passages)
    exact = Levenshtein.distance(text, heard)
    assert 1000 < exact <= distance(text, heard) < 1.2 * exact
