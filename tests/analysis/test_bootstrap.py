import random

import pytest

from stemreview.analysis.bootstrap import MOST_DRAWS, paired_bootstrap

TRUE_DIFFERENCE = 0.02


def utterances(count, generator):
    """Each is hard or easy for both systems alike. The second gets another 2% of the words wrong."""
    items = []
    for _ in range(count):
        words, rate = generator.randint(2, 30), generator.choice((0.01, 0.01, 0.05, 0.2))
        first, second = (
            sum(generator.random() < chance for _ in range(words))
            for chance in (rate, rate + TRUE_DIFFERENCE)
        )
        items.append((first, words, second, words))
    return items


def plain_bootstrap(items, resamples=1000):
    generator, differences = random.Random(99), []
    for _ in range(resamples):
        drawn = generator.choices(items, k=len(items))
        differences.append(sum(item[2] - item[0] for item in drawn) / sum(item[1] for item in drawn))
    differences.sort()
    return differences[resamples // 40], differences[-1 - resamples // 40]


@pytest.mark.medium
@pytest.mark.parametrize("count", [60, 3 * MOST_DRAWS + 1])
@pytest.mark.parametrize("shape", ["plain", "sorted", "one runaway", "few differ"])
def test_it_agrees_with_a_plain_bootstrap(count, shape):
    items = utterances(count, random.Random(count))
    if shape == "sorted":
        items.sort(key=lambda item: item[2] - item[0])
    elif shape == "one runaway":
        items[0] = (0, 10, 400, 10)
    elif shape == "few differ":
        items[20:] = [item[:2] * 2 for item in items[20:]]
    low, high = plain_bootstrap(items)
    assert paired_bootstrap(items) == pytest.approx((low, high), abs=0.1 * (high - low))


@pytest.mark.medium
@pytest.mark.parametrize(("count", "least"), [(5, 0.75), (10, 0.85), (30, 0.9), (100, 0.93)])
def test_how_often_it_covers_the_true_difference(count, least):
    generator = random.Random(0)
    intervals = [paired_bootstrap(utterances(count, generator)) for _ in range(200)]
    coverage = sum(low <= TRUE_DIFFERENCE <= high for low, high in intervals) / len(intervals)
    print(f"{count} items: {coverage:.1%}")
    assert least <= coverage <= 0.99


def test_it_is_reproducible_and_mirrors_when_the_two_swap():
    items = utterances(50, random.Random(1))
    low, high = paired_bootstrap(items)
    assert paired_bootstrap(items) == (low, high)
    assert paired_bootstrap([item[2:] + item[:2] for item in items]) == pytest.approx((-high, -low))


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([], None),
        ([(0, 4, 1, 4)], None),
        ([(1, 4, 1, 4), (0, 9, 0, 9)], (0, 0)),
        ([(0, 4, 1, 4), (0, 4, 0, 4)], (0, 0.25)),
        ([(0, 0, 1, 0), (0, 4, 0, 4)], (0, 0.25)),
    ],
)
def test_tiny_samples_identical_runs_and_empty_references(items, expected):
    assert paired_bootstrap(items) == expected
