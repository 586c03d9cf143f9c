import pytest
from text_tokens import TextToken, tokenise

from nfc_cli.core.text.compounds import learn_compounds

COMPOUNDS = ("0_000", "aujourd'_hui", "et_/_ou", "jusqu'_à", "jusqu'_à_ce_que", "à_peu", "à_peu_près")


def learn(*sentences, scheme="fr"):
    return learn_compounds((sentence.split() for sentence in sentences), scheme)


def test_a_compound_is_learnt_if_it_is_joined_more_often_than_not():
    assert learn("En_effet il dort", "en_effet", "en effet", "de_la bière", "de la ville") == ("en_effet",)


def test_a_compound_speaks_for_its_other_forms_unless_they_are_seen_apart():
    assert learn("lors_de", "lors_de", "lors des") == ("lors_d'", "lors_de", "lors_du")


def test_numbers_are_learnt_as_a_kind():
    assert learn("50_000 francs en_tout") == ("0_000", "en_tout")
    assert learn("50 000 francs en_tout") == ("en_tout",)


def test_stray_underscores_in_a_treebank_are_no_compounds():
    assert learn("set user_name", *["owls hunt mice"] * 200, scheme="en") == ()
    assert learn("___ jo_li@example.org _", scheme="en") == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("À PEU  près, à peu de frais", "À_PEU_près , à_peu de frais"),
        ("jusqu'à ce que, jusqu’à ce soir", "jusqu'_à_ce_que , jusqu’_à ce soir"),
        ("Aujourd'hui et/ou demain", "Aujourd'_hui et_/_ou demain"),
        ("a\u0300 peu\npre\u0300s", "à_peu_près"),
        ("à, peu près, à peur", "à , peu près , à peur"),
        ("1\u202f250\u00a0000,50 € et 3 000", "1_250_000,50 € et 3_000"),
        ("en 2019 300 élèves, le 3 12", "en 2019 300 élèves , le 3 12"),
    ],
)
def test_the_longest_compound_is_joined_with_its_letters_as_written(text, expected):
    assert " ".join(token.text for token in tokenise(text, "fr", COMPOUNDS)) == expected


def test_offsets_cover_the_words_as_written():
    assert tokenise("Oui à  peu près.", "fr", COMPOUNDS)[1:] == [TextToken("à_peu_près", 4, 15), TextToken(".", 15, 16)]


def test_any_language_may_have_compounds():
    compounds = learn("Học_sinh đi học", scheme="generic")
    assert [token.text for token in tokenise("Hai học sinh.", "generic", compounds)] == ["Hai", "học_sinh", "."]


def test_given_tokens_are_never_joined():
    assert len(tokenise("à peu près", "whitespace", COMPOUNDS)) == 3
