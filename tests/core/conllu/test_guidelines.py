"""UD's fixed rules, against the official validator."""

import io
import random
from functools import cache

import numpy as np
from udtools import Validator

from nfc_cli.core.chart.repair import repair
from nfc_cli.core.conllu.guidelines import Guidelines, learn_guidelines, with_outer_subjects
from nfc_cli.core.conllu.reading import read_conllu
from nfc_cli.core.conllu.sentence import Word

USUAL = [
    pair.split("/")
    for pair in """NOUN/nsubj PRON/nsubj VERB/csubj NOUN/nsubj:outer NOUN/obj NOUN/obl NOUN/nmod NOUN/appos VERB/conj
    PROPN/flat ADP/fixed X/goeswith AUX/aux AUX/cop DET/det ADP/case SCONJ/mark CCONJ/cc ADV/advmod NUM/nummod PRON/expl
    NOUN/clf VERB/acl VERB/advcl VERB/parataxis ADJ/amod PUNCT/punct PUNCT/punct PUNCT/punct PUNCT/punct""".split()  # noqa: SIM905
]
UPOS, RELATIONS = (sorted(set(column)) for column in zip(*USUAL, strict=True))
FEATS = ["_"] * 6 + ["Typo=Yes", "Polarity=Neg", "Poss=Yes", "ExtPos=ADV"]


def words_of(*rows):
    """Each is `form upos head relation`."""
    split = (row.split() for row in rows)
    return [Word(form, form, upos, "_", "_", int(head), relation, "_", 1) for form, upos, head, relation in split]


def random_tree(generator):
    order = generator.sample(range(1, (length := generator.randint(2, 6)) + 1), length)
    heads = {word: generator.choice(order[:rank]) if rank else 0 for rank, word in enumerate(order)}
    words = []
    for number in range(1, length + 1):
        upos, relation = generator.choice(USUAL)
        upos = generator.choice(UPOS) if generator.random() < 0.1 else upos
        relation = relation if heads[number] else "root"
        words.append(Word("w", "_", upos, "_", generator.choice(FEATS), heads[number], relation, "_", 1))
    return words


@cache
def validator():
    return Validator(lang="ud", level=3, output=io.StringIO())


def is_valid(words):
    rows = (f"{at}\tw\t_\t{w.upos}\t_\t{w.feats}\t{w.head}\t{w.relation}\t_\t_" for at, w in enumerate(words, 1))
    lines = ["# sent_id = 1", f"# text = {' '.join('w' * len(words))}", *rows, "", ""]
    return validator().validate_file_handle(io.StringIO("\n".join(lines), newline=None)).passed()


def test_a_tree_without_violations_passes_the_validator_and_nearly_every_other_fails():
    generator = random.Random(1)
    trees = [random_tree(generator) for _ in range(1200)]
    verdicts = [(not Guidelines().violations(tree), is_valid(tree)) for tree in trees]
    assert [tree for tree, verdict in zip(trees, verdicts, strict=True) if verdict == (True, False)] == []
    assert verdicts.count((True, True)) > 100 and verdicts.count((False, False)) > 500
    assert verdicts.count((False, True)) < 6  # such as goeswith in a treebank without features


class RandomChoices:
    def __init__(self, words, seed):
        self._words, self._random = words, np.random.default_rng(seed)

    def arc_scores(self, index):
        return self._random.normal(size=(len(self._words) + 1, len(RELATIONS)))

    def reading_scores(self, index):
        return self._random.normal(size=len(UPOS))

    def word(self, words, index, head, relation, reading):
        word = words[index]._replace(head=head, relation=RELATIONS[relation] if head else "root")
        return word if reading is None else word._replace(upos=UPOS[reading], feats="_")


def test_a_repair_gives_a_valid_tree_and_leaves_a_valid_one_alone():
    generator, check = random.Random(2), Guidelines().violations
    for seed in range(150):
        tree = random_tree(generator)
        mended = repair(tree, check(tree), check, RandomChoices(tree, seed))
        assert not check(mended) and is_valid(mended)
        assert (mended == tree) == (not check(tree))


def test_the_subject_before_a_copula_becomes_the_outer_one():
    words = words_of("snag NOUN 4 nsubj", "is AUX 4 cop", "we PRON 4 nsubj", "left VERB 0 root")
    violations = Guidelines().violations(words)
    assert with_outer_subjects(words, violations, ["nsubj:outer"])[0].relation == "nsubj:outer"
    assert with_outer_subjects(words, violations, ["nsubj"]) is None
    words[1] = words[1]._replace(relation="aux")
    assert with_outer_subjects(words, violations, ["nsubj:outer"]) is None


def test_a_rule_that_the_treebank_breaks_often_is_waived():
    plain = words_of("cats NOUN 2 nsubj", "chase VERB 0 root", "mice NOUN 2 obj")
    doubled = [*plain, *words_of("it PRON 2 obj")]
    assert learn_guidelines([plain] * 200 + [doubled]).violations(doubled)
    lenient = learn_guidelines([plain] * 200 + [doubled] * 20)
    assert not lenient.violations(doubled) and lenient.violations([*plain, *words_of("it PRON 2 nsubj")])


def test_auxiliaries_are_a_closed_class_only_if_training_shows_it():
    def sentence(auxiliary):
        return words_of(f"{auxiliary} AUX 2 aux", "go VERB 0 root")

    assert learn_guidelines([sentence("will"), sentence("can")] * 50).violations(sentence("want"))
    assert not learn_guidelines([sentence(f"aux{number}") for number in range(100)]).violations(sentence("want"))


def test_other_schemes_have_no_guidelines(sample_data):
    assert learn_guidelines([one.words for one in read_conllu(sample_data / "fr_sample.conllu")]) is None
    assert learn_guidelines([words_of("see VERB 0 root", "it PRON 1 dobj")]) is None
    assert learn_guidelines([words_of("see VB 0 root", "it PRP 1 obj")]) is None


def test_a_violation_names_the_words_that_could_mend_it():
    words = words_of("a NOUN 3 nsubj", ", PUNCT 4 punct", "b VERB 0 root", "c NOUN 3 nsubj")
    assert Guidelines().violations(words) == [("subj twice", (3, 0)), ("punct crossing", (1, 2))]
