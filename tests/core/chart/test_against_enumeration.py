"""Every chart algorithm against a list of all distinct trees."""

from itertools import combinations, product

import numpy as np
import pytest

from nfc_cli.core.chart import chart as chart_module
from nfc_cli.core.chart.chart import Chart, Shortlist, best_derivations
from nfc_cli.core.chart.cky import best_bracketings, best_labels, span_bounds, span_index
from nfc_cli.core.chart.constraints import Constraints
from nfc_cli.core.chart.k_best import k_best
from nfc_cli.core.chart.marginals import derivations_and_marginals, label_shares

LABELS = 3


def random_scores(length, seed):
    scores = np.random.default_rng(seed).normal(-0.5, 2, (length + 1, length + 1, LABELS)).astype(np.float32)
    scores[..., 0] = 0
    return scores


def chart_of(scores, empty_root=True, required=()):
    length = len(scores) - 1
    constraints = Constraints(length, required) if required else None
    return Chart(length, lambda starts, ends: scores[starts, ends], empty_root, constraints)


def all_trees(scores, empty_root, required):
    """Each set of labelled spans in which none cross, with its score. This knows nothing of binarisation."""
    length = len(scores) - 1
    bracketings = [[]]
    for start, end in combinations(range(length + 1), 2):
        bracketings += [
            [*spans, (start, end)] for spans in bracketings if not any(a < start < b < end for a, b in spans)
        ]
    trees = {}
    for spans in bracketings:
        for labels in product(range(1, LABELS), repeat=len(spans)):
            tree = dict(zip(spans, labels, strict=True))
            if (empty_root or (0, length) in tree) and all(tree.get((a, b)) in ok for a, b, ok in required):
                key = frozenset((span_index(length, *span), label) for span, label in tree.items())
                trees[key] = sum(float(scores[*span, label]) for span, label in tree.items())
    return trees


CASES = [
    (1, True, []),
    (1, False, []),
    (1, True, [(0, 1, [2])]),
    (2, False, []),
    (3, True, []),
    (4, True, []),
    (4, False, []),
    (4, True, [(1, 3, [1, 2])]),
    (4, False, [(0, 2, [2]), (3, 4, [1])]),
    (4, True, [(2, 4, [1]), (0, 4, [2])]),
    (5, False, [(1, 4, [1]), (2, 4, [1, 2]), (0, 1, [2])]),
]


@pytest.fixture(params=CASES, ids=str)
def case(request, monkeypatch, chunk_spans):
    monkeypatch.setattr(chart_module, "CHUNK_SPANS", chunk_spans)
    length, empty_root, required = request.param
    scores = random_scores(length, seed=[request.param_index, chunk_spans])
    return chart_of(scores, empty_root, required), all_trees(scores, empty_root, required)


@pytest.fixture(params=[4, 1000], ids=["chunked", "whole"])
def chunk_spans(request):
    return request.param


def test_cky_finds_the_best_tree(case):
    chart, trees = case
    assert frozenset(best_derivations([chart])[0]) == max(trees, key=trees.get)


def test_k_best_lists_the_distinct_trees_in_order(case):
    chart, trees = case
    for k in (3, 500):
        found = list(k_best(chart, k))
        assert [score for score, _ in found] == pytest.approx(sorted(trees.values(), reverse=True)[:k], abs=1e-5)
        assert [trees[frozenset(tree)] for _, tree in found] == pytest.approx([score for score, _ in found], abs=1e-5)
        assert len({frozenset(tree) for _, tree in found}) == len(found)


def test_marginals_count_each_tree_once(case):
    chart, trees = case
    temperatures = [0.3, 2.0]
    expected = np.zeros((2, len(chart.starts), LABELS - 1))
    weights = np.exp(np.array(list(trees.values()))[:, None] / temperatures)
    for tree, probability in zip(trees, weights / weights.sum(axis=0), strict=True):
        for span, label in tree:
            expected[:, span, label - 1] += probability
    longer = chart_of(random_scores(9, seed=0))
    [_, (best, is_labelled)] = derivations_and_marginals([longer, chart], temperatures)
    assert [best] == best_derivations([chart])
    rows = chart.candidate_rows(chart.candidates)
    for label, wanted in enumerate(np.eye(LABELS, dtype=np.float32)[1:]):
        shares = label_shares(rows, np.broadcast_to(wanted, rows.shape), temperatures)
        assert is_labelled.T * shares == pytest.approx(expected[..., label], abs=1e-5)


@pytest.mark.parametrize("empty_root", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_only_shortlisted_spans_can_win_or_have_a_share(seed, empty_root):
    scores, bounds = random_scores(4, seed), span_bounds(4)
    listed = np.flatnonzero([*(np.random.default_rng(seed).random(9) < 0.6), True])
    shortlist = Shortlist(listed, scores[bounds][listed])
    chart = Chart(4, lambda starts, ends: scores[starts, ends], empty_root, shortlist=shortlist)
    trees = {
        tree: score
        for tree, score in all_trees(scores, empty_root, ()).items()
        if all(span in listed for span, _ in tree)
    }
    [(best, is_labelled)] = derivations_and_marginals([chart], [1.0])
    assert frozenset(best) == max(trees, key=trees.get)
    weights = np.exp(list(trees.values()))
    expected = [sum(weights[[span in dict(tree) for tree in trees]]) / sum(weights) for span in listed]
    assert is_labelled[:, 0] == pytest.approx(expected, abs=1e-5)
    assert list(k_best(chart, 1)) == [(pytest.approx(max(trees.values()), abs=1e-5), best)]


def test_a_required_span_need_not_be_shortlisted():
    scores = random_scores(4, seed=0)
    shortlist, constraints = Shortlist(np.array([9]), scores[:1, 4]), Constraints(4, [(1, 3, [2])])
    chart = Chart(4, lambda starts, ends: scores[starts, ends], True, constraints, shortlist)
    assert (span_index(4, 1, 3), 2) in best_derivations([chart])[0]


@pytest.mark.parametrize("shift", [-1, -2, -3, -4])
def test_spans_that_do_not_cross_give_the_tree_that_cky_would(shift):
    tables = [random_scores(12, seed) + np.float32([0, shift, shift]) for seed in range(30)]
    for table, derivation in zip(tables, best_derivations(list(map(chart_of, tables))), strict=True):
        labels, best = best_labels(table[span_bounds(12)])
        assert [(span, labels[span]) for span in best_bracketings([12], [best])[0] if labels[span]] == derivation


def test_a_tree_does_not_depend_on_the_other_charts_in_its_batch():
    charts = [chart_of(random_scores(length, seed=length)) for length in (9, 1, 30, 2, 17)]
    assert best_derivations(charts) == [best_derivations([chart])[0] for chart in charts]


def test_training_and_parsing_decode_alike():
    scores = random_scores(12, seed=0)
    rows = scores[span_bounds(12)]
    rows[-1, 0] = -np.inf  # the root may not be empty
    labels, best = best_labels(rows)
    [spans] = best_bracketings([12], [best])
    assert [[(span, labels[span]) for span in spans if labels[span]]] == best_derivations([chart_of(scores, False)])


def test_k_best_of_a_deep_tree_does_not_recurse():
    length = 400
    scores = np.full((length + 1, length + 1, 2), -1, np.float32)
    scores[:, length], scores[..., 0] = 1, 0
    assert [score for score, _ in k_best(chart_of(scores), 2)] == [length, length - 1]
