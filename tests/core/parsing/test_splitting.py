"""Blocks become sentences where the model runs, and a long paragraph does so in parts."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nfc_cli.core.conllu.multiwords import Segmented
from nfc_cli.core.files import MAX_LINE_LENGTH, read_lines
from nfc_cli.core.inputs.blocks import Block
from nfc_cli.core.inputs.controls import without_terminal_codes
from nfc_cli.core.inputs.formats.text import string_blocks, text_blocks
from nfc_cli.core.parsing.passages import PART, Passage, passages_of
from nfc_cli.core.parsing.segmenter import RuleSegmenter
from nfc_cli.core.parsing.splitting import split_passages

RULES = RuleSegmenter("en")


def stretches(blocks, segmenter=RULES, splitter=None):
    """Each passage is split by itself, as it may be in a worker of its own."""
    passages = passages_of((block, "en") for block in blocks)
    return [one for passage in passages for one in split_passages([passage], segmenter, "en", splitter)[0]]


def places(found):
    return [(one.text, one.line, one.offset, one.is_first, one.sentences) for one in found]


def assert_nothing_is_lost(text, found):
    assert "".join("".join(one.text.split()) for one in found) == "".join(text.split())
    for one in found:
        assert text.startswith(one.text, one.offset) and one.line == 1 + text.count("\n", 0, one.offset)
        assert [one.text[start:end] for start, end in one.sentences[0].bounds] == one.sentences[0].forms


@given(
    st.lists(st.sampled_from(["Owls", "hunt", ".", "?", " ", "\n", "\r\n", "\n\n", "🦉", "\u2028", '"'])).map("".join)
)
def test_running_text_loses_nothing_and_knows_its_place(text):
    assert_nothing_is_lost(text, stretches(string_blocks(text)))


@pytest.mark.parametrize("long", ["x" * (MAX_LINE_LENGTH + 5) + "\nmore\n", ("word " * 999 + "\n") * 201], ids=len)
def test_a_long_paragraph_is_refused_and_later_offsets_hold(tmp_path, long):
    (file := tmp_path / "text").write_text(f"Before.\n\n{long}\nAfter.")
    before, refused, after = stretches(text_blocks(read_lines(file, keep_ends=True, skip_overlong=True)))
    assert (before.text, refused.text, refused.line) == ("Before.", "", 3)
    assert "paragraph is longer" in refused.passage.block.error
    assert (after.text, after.offset) == ("After.", len(long) + 10)


def test_a_long_file_with_one_paragraph_a_line_needs_no_blank_line():
    text = "".join("We saw " + "owls and " * (20 + number * 37 % 150) + "bats.\n" for number in range(1300))
    blocks = list(string_blocks(text))
    assert "".join(block.text for block in blocks) == text and len(blocks) == 2
    assert (blocks[1].line, blocks[1].offset) == (1 + blocks[0].text.count("\n"), len(blocks[0].text))


def long_paragraph(seed, lengths):
    choose = random.Random(seed).choice
    return " ".join(
        "We saw " + choose(["owls", "Dr. Lee", "it"]) + " and\nmore" * choose(lengths) + "." for _ in range(150)
    )


@pytest.mark.parametrize("lengths", [(1, 20, 60), (1, 1, 1, 300), (*[2] * 20, 4000)], ids=["short", "long", "endless"])
@pytest.mark.parametrize("seed", range(2))
def test_the_parts_of_a_long_paragraph_have_the_sentences_of_the_whole(seed, lengths):
    block = Block(long_paragraph(seed, lengths), "paragraph", 1, 0)
    parts = list(passages_of([(block, "en")]))
    assert len(parts) > 2 and max(part.size for part in parts) <= PART + 3000
    assert places(stretches([block])) == places(split_passages([Passage(block)], RULES, "en")[0])


def test_parts_count_colour_codes_in_their_offsets():
    text = long_paragraph(0, (1, 20)).replace("We", "\x1b[1mWe\x1b[0m")
    found = stretches([Block(text, "paragraph", 1, 0)])
    assert [one.offset for one in found] == [match.start() for match in re.finditer("We", text)]
    assert " ".join(one.text for one in found) == without_terminal_codes(text)


class Fickle:
    """Where it ends sentences depends on where its text starts, as it may with a network."""

    def segment(self, texts, language, one_sentence=False):
        whole = (sentence.tokens() for [sentence] in RULES.segment(texts, language, one_sentence=True))
        return [[Segmented.of(tokens[first : first + 7]) for first in range(0, len(tokens), 7)] for tokens in whole]


def test_parts_lose_nothing_whatever_the_segmenter_does():
    text = long_paragraph(0, (1, 20, 60))
    assert_nothing_is_lost(text, stretches([Block(text, "paragraph", 1, 0)], Fickle()))


def test_one_segmenter_may_find_the_sentences_and_another_their_tokens():
    text = "a b c d e f go, we do."
    first, second = stretches([Block(text, "paragraph", 1, 0)], RuleSegmenter("whitespace"), splitter=Fickle())
    assert (first.text, second.text) == ("a b c d e f go", ", we do.")
    assert (len(second.sentences[0]), len(second.first_tokens)) == (3, 4)
