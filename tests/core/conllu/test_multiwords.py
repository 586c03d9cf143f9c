from hypothesis import given
from hypothesis import strategies as st

from nfc_cli.core.conllu.multiwords import Contractions, Segmented
from nfc_cli.core.parsing.segmenter import RuleSegmenter

RULES = RuleSegmenter("en", contractions=Contractions({"du": ["de", "le"]}, ("n't", "'ve", "du")))


def tokens(text):
    [sentences] = RULES.segment([text], "en")
    return [token for sentence in sentences for token in sentence.tokens()]


def test_contractions_are_expanded_and_clitics_attached_in_any_sentence():
    assert tokens("Go. Du vin shouldn’t've n't")[2:] == [
        (("De", 4, 6), ("le", 4, 6)),
        (("vin", 7, 10),),
        (("should", 11, 17), ("n’t", 17, 20), ("'ve", 20, 23)),
        (("n't", 24, 27),),
    ]


@given(st.lists(st.sampled_from(["du", "Du", "n't", "'ve", "Owls", "5", ". ", " ", "\n", "("])).map("".join))
def test_tokens_cover_the_text_and_survive_being_put_in_columns(text):
    found = tokens(text)
    assert "".join(text[token[0][1] : token[-1][2]] for token in found) == "".join(text.split())
    assert Segmented.of(found).shifted(3).shifted(-3).tokens() == found
