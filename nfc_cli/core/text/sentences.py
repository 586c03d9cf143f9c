"""Sentences of running text."""

import re

from sentencex import get_sentence_boundaries


def split_sentences(text: str, language: str) -> list[tuple[int, int]]:
    """Where each sentence of one paragraph starts and ends, without the white space around it."""
    spans = []
    for found in get_sentence_boundaries(language, re.sub(r"\s", " ", text)):
        start, sentence = found["start_index"], found["text"]
        if sentence.strip():
            spans.append((start + len(sentence) - len(sentence.lstrip()), start + len(sentence.rstrip())))
    return spans
