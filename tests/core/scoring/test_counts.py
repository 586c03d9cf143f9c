from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scoring_oracle import judge, random_pair

from nfc_cli.core.errors import InputError
from nfc_cli.core.scoring.counts import BracketCounts, count_trees
from nfc_cli.core.scoring.evalb import Evalb, Status, Variant
from nfc_cli.core.scoring.parameters import load_parameters
from nfc_cli.core.trees.cleaning import clean_tree
from nfc_cli.core.trees.reading import tree_from_string

NK = load_parameters("nk")
PARAMETERS = {
    **{name: load_parameters(name) for name in ("collins", "nk", "spmrl")},
    "unlabelled": replace(NK, labelled=False),
    "intransitive": replace(NK, equal_labels=(("NP", "VP"), ("VP", "S"), ("X", "TOP"))),
}


def tree(text):
    return clean_tree(tree_from_string(text))


def evalb_row(gold, test, parameters):
    (row,) = Evalb(parameters, Variant(), lambda message: None).rows([gold], [test])
    return row


@pytest.mark.parametrize("name", PARAMETERS)
def test_evalb_agrees_with_its_rules_written_out(name):
    random, statuses = Random(1), set()
    for _ in range(1500):
        gold, test = random_pair(random)
        status, counts = judge(gold, test, PARAMETERS[name])
        row = evalb_row(gold, test, PARAMETERS[name])
        assert (row.status, None if row.status else row.counts[:6]) == (status, counts), (gold, test)
        statuses.add(status)
    assert {0, 1} <= statuses


@pytest.mark.parametrize("name", PARAMETERS)
def test_score_agrees_with_evalb_wherever_evalb_scores(name):
    random, compared = Random(2), 0
    for _ in range(1000):
        gold, test = map(tree, random_pair(random))
        row = evalb_row(str(gold), str(test), PARAMETERS[name])
        if row.status is Status.SCORED:
            assert count_trees(gold, test, PARAMETERS[name]) == row.counts, (str(gold), str(test))
            compared += 1
        elif gold.words == test.words:
            assert count_trees(gold, test, PARAMETERS[name]).sentences == 1
    assert compared > 300


@given(st.lists(st.text("() aN-#=\t\r\0é", max_size=30), min_size=2, max_size=2), st.booleans(), st.booleans())
def test_any_two_lines_give_evalb_a_row(lines, spmrl, count_unparsed):
    errors = []
    rows = list(Evalb(NK, Variant(spmrl, count_unparsed), errors.append).rows(lines[:1], lines[1:]))
    assert 1 <= len(rows) <= 1 + spmrl
    assert errors or rows[-1].status is not Status.ERROR


def test_a_mistagged_full_stop_costs_no_sentence():
    gold = tree("(S (NP (NNS Owls)) (VP (VBP hunt)) (. .))")
    test = tree("(S (NP (NNS Owls)) (VP (VBP hunt) (NN .)))")
    counts = count_trees(gold, test, NK)
    assert (counts.f1, counts.tagging, counts.words) == (100, 100, 2)


def test_a_word_mistagged_as_punctuation_is_a_wrong_tag():
    counts = count_trees(tree("(S (NNS Owls) (VBP hunt))"), tree("(S (NNS Owls) (: hunt))"), NK)
    assert (counts.f1, counts.tagging) == (100, 50)


def test_an_ignored_label_loses_its_brackets_and_no_word():
    gold, test = tree("(NP (NML (NML a) (NN b)) (NN c))"), tree("(NP (NML a) (NN b) (NN c))")
    assert count_trees(gold, test, NK)[:4] == (1, 2, 1, 3)
    assert count_trees(gold, test, load_parameters("nk", ["NML"]))[:4] == (1, 1, 1, 3)


def test_different_words_are_an_error():
    with pytest.raises(InputError, match="different words"):
        count_trees(tree("(S (NN a) (, ,))"), tree("(S (NN a) (NN b))"), NK)


def test_counts_add_up_from_zero():
    total = BracketCounts() + BracketCounts(1, 2, 1, 4, 3) + BracketCounts(2, 2, 5, 4, 3)
    assert (total.recall, total.precision, total.f1, total.tagging) == (75, 50, 60, 75)
    assert BracketCounts().f1 == BracketCounts().tagging == 0
