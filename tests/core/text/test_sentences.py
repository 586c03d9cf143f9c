import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfc_cli.core.text.sentences import split_sentences


def sentences(text, language="en"):
    return [text[start:end] for start, end in split_sentences(text, language)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Owls hunt.", "Do mice hide?", "Yes!"],
        ["Dr. J. A. Lee met Mrs. May at 5 p.m. on Jan. 3.", "They left."],
        ["She moved to the U.S.", "The U.S. Army hired her."],
        ["Take pens, ink, etc.", "Paper is free."],
        ["See No. 5 and Fig. 2, e.g. The Owl.", "No.", "Stop."],
        ['"Go home.', 'It is late."', "He went."],
        ['"Where were you?" Tom asked.', '"Out!" she said.'],
        ["It cost $3.50.", "(That was cheap.)", "2020 was dearer."],
        ["Owls hunt.[12]", "Mice hide."],
        ["1. Open the lid.", "2. Pour."],
        ["Well... maybe not...", "Fine! :)", "Bye"],
        ["it broke.", "i left."],
        ["It weighs 3 tbsp. or so."],
        ["Bring these:", "- a map", "- dry\n  socks"],
        ["🦉 Owls hoot.", "Écoutez."],
    ],
    ids=lambda expected: expected[0],
)
def test_english(expected):
    assert sentences("\n".join(expected)) == expected


def test_french():
    expected = ["M. Roy dit : « Partez ! »", "Il lit le chap. 3, cf. Le Monde.", "Quoi ?", "Rien."]
    assert sentences(" ".join(expected), "fr") == expected


def test_wrapping_and_line_ends_change_nothing(sample_data):
    lines = [line for line in (sample_data / "sents.txt").read_text("utf-8").splitlines() if line[-1] in '.?!"”']
    wrapped = "  " + " \r\n".join(textwrap.wrap(" ".join(lines), 40, break_on_hyphens=False)) + "\r\n"
    assert [" ".join(sentence.split()) for sentence in sentences(wrapped)] == lines


@pytest.mark.parametrize("language", ["en", "fr", "is"])
@given(text=st.text() | st.lists(st.sampled_from([*"aA1.?!…\"')»-* \n", "Mr.", "No. ", "The", ":)"])).map("".join))
def test_sentences_cover_the_text_in_order(language, text):
    spans, found = split_sentences(text, language), sentences(text, language)
    assert all(first[1] < second[0] for first, second in pairwise(spans))
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert " ".join(found).split() == text.split()
