import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import tiny_tokenizer

from nfc_cli.core.model.config import SubwordSettings
from nfc_cli.core.model.subwords import CAPITALISED, INNER, LOWER, UPPER, SubwordSplitter

START, STOP, UNKNOWN = 0, 2, 3
WORDPIECE = tiny_tokenizer("bert").to_str()


def splitter(tokenizer=WORDPIECE, window=10_000):
    return SubwordSplitter(tokenizer, SubwordSettings(START, STOP, UNKNOWN, window))


WHOLE = splitter()


@given(st.lists(st.text(min_size=1, max_size=6), min_size=1, max_size=60), st.sampled_from([6, 13, 40]))
def test_windows_give_every_word_its_own_subwords(words, window):
    whole, windowed = WHOLE(words), splitter(window=window)(words)
    assert (whole.first <= whole.last).all()
    assert (whole.first[1:] == whole.last[:-1] + 1).all()
    assert windowed.ids.shape[1] <= window
    assert (windowed.ids[:, 0] == START).all() and (windowed.ids[:, -1] == STOP).all()
    for edge in ("first", "last"):
        assert (windowed.ids.ravel()[getattr(windowed, edge)] == whole.ids.ravel()[getattr(whole, edge)]).all()


def test_a_word_keeps_context_on_both_sides_of_it():
    subwords = splitter(window=42)(["a"] * 200)
    assert all(5 <= place % 42 <= 36 for place in subwords.first[6:-6])


def test_invisible_and_huge_words_get_a_few_subwords():
    subwords = WHOLE(["\u200b", "\x07", "q-" * 1500])
    assert subwords.ids[0, 1:3].tolist() == [UNKNOWN, UNKNOWN]
    assert subwords.ids.size == 2 + 2 + 16


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_special_tokens_in_text_are_text(kind):
    ids = splitter(tiny_tokenizer(kind).to_str())(["</s>", "<s>"]).ids[0, 1:-1]
    assert not {START, STOP} & set(ids.tolist())


def test_escapes_and_curly_quotes_read_as_plain_characters():
    plain = WHOLE(['"', "n't", "file(s)", '"']).ids.tolist()
    assert WHOLE(["``", "n't", "file-LRB-s-RRB-", "''"]).ids.tolist() == plain
    assert WHOLE(["“", "n’t", "file(s)", "”"]).ids.tolist() == plain


def test_shapes_mark_capitals_on_the_first_subword():
    subwords = WHOLE(["the", "The", "THE", "I", "zqx"])
    assert subwords.shapes[0, 1:7].tolist() == [LOWER, CAPITALISED, UPPER, CAPITALISED, LOWER, INNER]
