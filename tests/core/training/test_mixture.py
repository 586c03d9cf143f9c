"""Several treebanks in one run, and the classes that a head learns from them."""

from collections import Counter
from dataclasses import replace

import pytest

from nfc_cli.core.conllu.sentence import MultiwordToken, Sentence, Word
from nfc_cli.core.errors import InputError
from nfc_cli.core.model.dependency_classes import UNTAUGHT, DependencyClasses
from nfc_cli.core.training.dependencies.classes import learn_classes
from nfc_cli.core.training.dependencies.mixture import Mixture
from nfc_cli.core.training.recipe import Recipe

SEPARATE = Recipe(separate_treebanks=True)


def treebank(name, count, relation="nsubj", feats="_"):
    words = (
        Word("Hens", "hen", "NOUN", "N", feats, 2, relation, "_", 1),
        Word("peck", "peck", "VERB", "V", "_", 0, "root", "_", 2),
    )
    return [Sentence(words, {}, f"data/{name}-ud-train.conllu", 1)] * count


def test_a_parsers_output_beside_the_main_treebank_does_not_change_its_tokens():
    [plain] = treebank("en_taught", 1)
    joined = replace(plain, multiwords=(MultiwordToken(0, 2, "Henspeck", "_"),))
    parsed = replace(joined, comments={"parser": "nfc"})

    def expansions(*sentences):
        return learn_classes(Mixture(sentences, SEPARATE), SEPARATE).of(None).contractions.expansions

    main = treebank("en_gold", 2)
    assert not expansions(*main, parsed)
    assert expansions(*main, joined) == expansions(parsed) == {"henspeck": ["hens", "peck"]}


def test_one_treebank_is_seen_once_an_epoch():
    mixture = Mixture(treebank("de_a", 7), SEPARATE)
    assert mixture.epoch(0) == mixture.epoch(3) == list(range(7))
    assert mixture.languages == mixture.embedded == ()


def test_a_small_treebank_is_repeated_and_a_large_one_is_seen_whole_in_turn():
    mixture = Mixture(treebank("de_a", 10) + treebank("nl_b", 160), SEPARATE)
    first = Counter(mixture.sources[number].name for number in mixture.epoch(0))
    assert first == {"de_a": 34, "nl_b": 136}  # as 1 to 4, the square roots of their sizes
    assert {*mixture.epoch(0), *mixture.epoch(1)} == set(range(170))


def test_the_main_treebank_is_the_largest_unless_the_recipe_names_another():
    sentences = treebank("de_a", 1) + treebank("de_b", 2) + treebank("nl_c", 1)
    assert Mixture(sentences, SEPARATE).main["de"].name == "de_b"
    named = Mixture(sentences, Recipe(separate_treebanks=True, main_treebanks=("de_a",)))
    assert named.main["de"].name == "de_a" and "de_a" in named.of_language("de")[0].file
    with pytest.raises(InputError, match="de_x"):
        Mixture(sentences, Recipe(separate_treebanks=True, main_treebanks=("de_x",)))


def test_a_file_among_several_languages_must_name_its_own():
    with pytest.raises(InputError, match=r"mine-ud-train\.conllu: .*name it as UD does"):
        Mixture(treebank("de_a", 1) + treebank("nl_b", 1) + treebank("mine", 1), SEPARATE)


def test_each_language_keeps_to_its_own_classes():
    german = treebank("de_a", 1, "nsubj:pass", "Case=Nom|Number=Plur") + treebank("de_a", 1, "nsubj:outer")
    classes = learn_classes(
        Mixture(german + treebank("fi_b", 1, "nsubj:cop", "Case=Par"), SEPARATE), Recipe(separate_features=True)
    )
    values = [value for group in classes.features for value in group]
    assert {values[column] for column in classes.of("fi").features["NOUN"]} == {"Case=Par", "_"}
    assert len(set(classes.of("de").relations.values())) == 3 == classes.relation_columns
    assert classes.of("fi").relations["nsubj:cop"] in classes.of("de").relations.values()
    assert classes.of("wo") is classes.languages[UNTAUGHT]
    assert DependencyClasses.from_json(classes.to_json()) == classes


def test_bundled_features_have_the_columns_that_a_checkpoint_of_format_2_was_trained_on():
    classes = learn_classes(Mixture(treebank("de_a", 1, feats="Case=Nom|Number=Plur"), Recipe()), Recipe())
    stored = (
        '{"upos": ["NOUN", "VERB"], "xpos": ["N", "V"], "analyses": [["NOUN", "Case=Nom|Number=Plur"], ["VERB", "_"]],'
        '"lemma_rules": [["lower", "", "", "", ""], ["lower", "", "", "s", ""]], "relations": ["nsubj", "root"],'
        '"root_relations": ["root"], "contractions": {"expansions": {}, "clitics": []}}'
    )
    assert DependencyClasses.from_json(stored) == classes
