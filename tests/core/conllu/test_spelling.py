"""What a treebank's tokens teach about spelling the words that a segmenter finds."""

import pytest

from nfc_cli.core.conllu.spelling import GoldToken, Spelling, learn_spelling, word_ends


def token(form, *words):
    return GoldToken(form, words or (form,), True)


def forms(spelling, text, *ends, is_contraction=False):
    pieces = list(zip((0, *ends), (*ends, len(text)), strict=True))
    return [form for form, _, _ in spelling.token(text, pieces, is_contraction)]


@pytest.mark.parametrize(
    ("gold", "ends"),
    [
        (token("darle", "dar", "le"), [3, 5]),
        (token("Viéndome", "viendo", "me"), [6, 8]),
        (token("fez-se", "fez", "se"), [4, 6]),
        (token("dit-il", "dit", "-il"), [3, 6]),
        (token("İstanbul'dur", "İstanbul", "'dur"), [8, 12]),
        (token("zum", "zu", "dem"), None),
        (token("à", "a", "a"), None),
        (token("Real Madrid", "Real_Madrid"), [11]),
    ],
)
def test_words_are_found_in_their_token(gold, ends):
    assert word_ends(gold) == ends


def test_a_cut_word_loses_what_the_treebank_drops():
    spanish = learn_spelling([[token("viéndome", "viendo", "me"), token("darle", "dar", "le")]])
    portuguese = learn_spelling([[token("tê-la", "tê", "la"), token("fez-se", "fez", "se")]])
    assert forms(spanish, "enseñándoselo", 9, 11) == ["enseñando", "se", "lo"]
    assert forms(portuguese, "vendê-los", 6) == ["vendê", "los"]
    assert forms(spanish, "canción") == ["canción"]


def test_only_an_ambiguous_contraction_depends_on_its_context():
    french = learn_spelling([[token("au", "à", "le"), token("des", "de", "les"), token("des")]])
    assert forms(french, "Au") == ["À", "le"]
    assert forms(french, "des") == ["des"]
    assert forms(french, "DES", is_contraction=True) == ["DE", "LES"]
    assert forms(french, "chat", is_contraction=True) == ["chat"]


def test_a_space_inside_a_token_is_written_as_the_treebank_writes_it():
    assert forms(learn_spelling([[token("sinh viên")]]), "học\n sinh") == ["học sinh"]
    assert forms(learn_spelling([[token("Real Madrid", "Real_Madrid")]]), "San José") == ["San_José"]
    assert forms(Spelling({}), "苹\n果") == ["苹果"]
