from itertools import product
from random import Random

import pytest

from nfc_cli.core.scoring.resampling import f1_interval, p_value


def f1(tallies):
    return 200 * sum(matched for matched, _ in tallies) / sum(total for _, total in tallies)


def tallies(random, size):
    return [(random.randint(2, 4), random.randint(8, 10)) for _ in range(size)]


@pytest.mark.parametrize("seed", range(4))
def test_p_is_close_to_the_share_of_all_swaps(seed):
    random = Random(seed)
    pairs = list(zip(tallies(random, 10), tallies(random, 10), strict=True))
    gaps = []
    for swaps in product((1, -1), repeat=len(pairs)):
        first, second = zip(*(pair[::swap] for pair, swap in zip(pairs, swaps, strict=True)), strict=True)
        gaps.append(abs(f1(first) - f1(second)))
    exact = sum(gap >= gaps[0] - 1e-12 for gap in gaps) / len(gaps)
    assert p_value(*zip(*pairs, strict=True), 0) == pytest.approx(exact, abs=0.02)


def test_p_at_its_extremes():
    assert p_value([(3, 8)] * 50, [(3, 8)] * 50, 0) == 1
    assert p_value([(3, 8)] * 50, [(4, 8)] * 50, 0) == 1 / 10_001


def test_the_interval_is_close_to_a_plain_bootstrap():
    random = Random(0)
    sentences = tallies(random, 200)
    plain = sorted(f1(random.choices(sentences, k=200)) for _ in range(2000))
    assert f1_interval(sentences, 0) == pytest.approx((plain[50], plain[-51]), abs=0.4)


def test_the_interval_depends_on_the_seed_and_not_on_the_order():
    sentences = tallies(Random(0), 200)
    assert f1_interval(sentences, 0) == f1_interval(sentences[::-1], 0) != f1_interval(sentences, 1)


def test_sentences_without_brackets():
    assert f1_interval([(0, 0)], 0) == (0, 0)
    assert f1_interval([(1, 6), (7, 42)], 0) == (200 / 6, 200 / 6)
    assert f1_interval([(0, 0), (2, 4)], 0) == (0, 100)
