"""Large files are scored on arrays. The scorer that takes one pair at a time is the oracle."""

import re
from dataclasses import replace
from random import Random

import pytest
from scoring_oracle import random_pair

from nfc_cli.core.errors import InputError
from nfc_cli.core.scoring import bulk, evalb, evaluation, sources
from nfc_cli.core.scoring.evaluation import ScoreSettings, evaluate
from nfc_cli.core.scoring.parameters import load_parameters
from nfc_cli.core.scoring.sources import TreeFiles
from nfc_cli.core.trees.cleaning import clean_tree
from nfc_cli.core.trees.forest import read_forest
from nfc_cli.core.trees.reading import tree_from_string

NK = replace(load_parameters("nk"), max_errors=10**6)
PARAMETERS = {
    "nk": NK,
    "spmrl": load_parameters("spmrl"),
    "unlabelled": replace(NK, labelled=False),
    "ignoring": replace(NK, ignored_labels=("VP",), ignored_tags=("NN",), equal_labels=(("NN", "VB"), ("NP", "S"))),
    "intransitive": replace(NK, equal_labels=(("NP", "VP"), ("VP", "S"))),
}
ODD_PIECES = [
    *("(", ")", " ", "  ", "\t", "\r", "\0", "\x0b", "\x1c", "\xa0", "é", "=", "0=", "x", "()", "(NP )", "(A b)"),
    *("-SBJ-TMP-12", "##case=nom##", "(-NONE- *)", "(ID 1)", "(low word)", "\\ "),
]


def damaged(random, text):
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(text) + 1)
        text = text[:at] + random.choice([*ODD_PIECES, ""]) + text[at + (random.random() < 0.3) :]
    return text


def pairs(seed, size):
    """Some are damaged on one side, and some alike on both."""
    random = Random(seed)
    for _ in range(size):
        gold, test = random_pair(random)
        match random.randrange(12):
            case 0:
                gold = damaged(random, gold)
            case 1:
                test = damaged(random, test)
            case 2:
                gold = test = damaged(random, gold)
            case 3:
                gold, test = (
                    f"({root} {text})"
                    for root, text in zip(random.choices(["", "ROOT"], k=2), (gold, test), strict=True)
                )
        yield gold, test


@pytest.fixture
def scored_in_bulk(monkeypatch):
    """Batches are made small. The list gains each pair that the arrays score."""
    for module in (evalb, evaluation, sources):
        monkeypatch.setattr(module, "BULK_CHARACTERS", 8_000)
    scored, count = [], bulk._counts

    def counting(*arguments):
        scored.extend(filter(None, found := count(*arguments)))
        return found

    monkeypatch.setattr(bulk, "_counts", counting)
    return scored


def test_a_plain_text_is_the_tree_that_the_reader_gives():
    random = Random(0)
    texts = [damaged(random, gold) for gold, _ in pairs(0, 4000)]
    texts += ["( The ( old pond ) )", "((The (old pond)) (a frog))", "(S (A 0=a) (B 1=b))", f"(S ({'N' * 1001} a))", ""]
    forest = read_forest(texts).cleaned()
    assert 400 < (forest.lengths > 0).sum() < 3000
    for number in forest.lengths.nonzero()[0]:
        tree, (first, last) = (
            clean_tree(tree_from_string(texts[number].replace("\r", " "))),
            forest.first_words[number : number + 2],
        )
        own = (first <= forest.starts) & (forest.starts < last)
        labels = [forest.names[label] for label in forest.labels[own]]
        assert (
            tuple(zip(labels, forest.starts[own] - first, forest.ends[own] - first, strict=True)) == tree.constituents
        )
        assert tuple(forest.names[tag] for tag in forest.tags[first:last]) == tree.tags
        assert forest.texts[number].decode() == "".join(f"{word})" for word in tree.words)


@pytest.mark.parametrize("texts", [[""], ["text"], ["("], [")", "(A b)"], ["(S (A b))"]])
def test_texts_with_hardly_a_tree_make_a_forest(texts):
    assert read_forest(texts).cleaned().lengths.tolist() == [text == "(S (A b))" for text in texts]


@pytest.mark.parametrize("name", PARAMETERS)
def test_evalb_gives_the_same_rows_and_errors(name, scored_in_bulk, monkeypatch):
    gold, test = zip(*pairs(name, 1500), strict=True)

    def report():
        events = []
        run = evalb.Evalb(PARAMETERS[name], evalb.Variant(spmrl=name == "spmrl"), events.append)
        events.extend(run.rows(gold, test[:-3]))
        return events, run.costly_roots

    in_bulk = report()
    assert len(scored_in_bulk) > 300 or name == "intransitive"
    monkeypatch.setattr(evalb, "BULK_CHARACTERS", 10**9)
    assert in_bulk == report()


@pytest.mark.parametrize("by", [(), ("label", "span")])
@pytest.mark.parametrize("name", PARAMETERS)
def test_score_gives_the_same_figures_and_faults(name, by, scored_in_bulk, monkeypatch, tmp_path):
    """The gold side has many lines a tree, and the test side has failed parses and log lines."""
    random, (gold, test) = Random(name), zip(*(random_pair(Random(f"{name}{n}")) for n in range(1200)), strict=True)
    spread = [re.sub(r" \(", "\n  (", text) + "\n" * random.randrange(2) for text in gold]
    odd = [
        random.choice(["(())", "(TOP (A b c))", f"loading\n{text}"]) if random.random() < 0.05 else text
        for text in test
    ]
    for side, lines in {"gold": spread, "test": test, "odd": odd}.items():
        (tmp_path / side).write_text("\n".join(lines), encoding="utf-8")

    def outcome(skip_invalid, strict):
        reference, *tests = (TreeFiles(tmp_path / side, skip_invalid=skip_invalid) for side in ("gold", "test", "odd"))
        try:
            return evaluate(reference, tests, ScoreSettings(PARAMETERS[name], by, strict=strict))
        except InputError as error:
            return str(error)

    ways = [(True, False), (False, False), (False, True)]
    in_bulk = [outcome(*way) for way in ways]
    assert not isinstance(in_bulk[0], str)
    assert len(scored_in_bulk) > 300 or name == "intransitive"
    monkeypatch.setattr(sources, "_FEWEST_IN_BULK", 10**9)
    assert in_bulk == [outcome(*way) for way in ways]
