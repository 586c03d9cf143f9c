"""The lemmas and trees of the bundled English model."""

import re
from pathlib import Path

import pytest
from dependency_oracle import validation_errors

from nfc_cli import Parser

MARKED = re.compile(r"\[(.+)\|(.+)\]")
MESSY = """\
The trouble is nobody came.
So do I.
what he did was he locked teh shed (again!!) , & left -- lol
THE CATCH IS YOU CANT RETURN IT , EVER
my sister she never gives me the keys the car keys I mean
i wil of course be there ... if it dont rain / snow :)
Who are you to tell us that ? ? ( honestly )
It is what it is , " he said ; or was it ?
any one who dosent like it can leave any time
Thou shalt not pass, he hath said.
* Stir in flour , eggs -- then 2 ) bake
Le chat noir est sur la table de la cuisine, she wrote.
the thing is is that we were , um , we we were late
As it gets late I 😂 certainly don't think you can expect the same
I gotta go cuz im late n u kno it
"""


@pytest.fixture(scope="module")
def parser():
    return Parser("en", lang="en")


def wrong_lemmas(parser, lines):
    """Each line marks one word as `[form|lemma]`."""
    marks = [MARKED.search(line) for line in lines]
    parses = parser.parse_many([MARKED.sub(r"\1", line) for line in lines], dependencies=True)
    found = (
        (next(word for word in parse.words if word.start == mark.start()), mark[2])
        for parse, mark in zip(parses, marks, strict=True)
    )
    return [(word.text, word.lemma) for word, lemma in found if word.lemma != lemma]


def test_irregular_forms_get_their_lemmas(parser):
    text = Path(__file__).with_name("irregular_forms.txt").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    # Six are wrong on the processor of docs/accuracy.md. Int8 arithmetic may flip a tag or two on another.
    assert len(lines) == 300 and len(wrong_lemmas(parser, lines)) <= 8


def test_no_word_is_invented(parser):
    lines = [
        "She [bought|buy] apples.",
        "The mice [fled|flee] and we swam.",
        "The mice fled and we [swam|swim].",
        "He['s|have] got two goats.",
        "It['s|have] been raining.",
        "She['s|have] not been well.",
        "He['s|be] being silly.",
        "She [taught|teach] us.",
        "We like old [movies|movie].",
        "They run a cinema called Midnight [Movies|Movie].",
        "The birds were [singing|sing].",
        "She [deposited|deposit] the cheque.",
        "The tap is [running|run].",
        "The [zombies|zombie] are slow.",
        "They were [glomming|glom] onto us.",
        "The [meeting|meeting] was long.",
        "He sharpened the [saw|saw].",
        "Hens [lay|lay] eggs in spring.",
        "Harsh words can [wound|wound] a child.",
    ]
    assert wrong_lemmas(parser, lines) == []


def test_messy_text_passes_every_level_of_the_validator(nfc, tmp_path):
    nfc("parse", "--lang", "en", "--format", "conllu", "-o", tmp_path / "out.conllu", stdin=MESSY)
    assert validation_errors(tmp_path / "out.conllu", level=5, language="en") == ""


def test_a_clause_as_predicate_has_an_outer_subject(parser):
    words = parser.parse("The trouble is nobody came.", dependencies=True).words
    assert [(word.head, word.deprel) for word in words[1:4]] == [(5, "nsubj:outer"), (5, "cop"), (5, "nsubj")]


def conllu(*rows):
    return "".join(f"{at}\t" + "\t".join(row.split()) + "\t_\t_\n" for at, row in enumerate(rows, 1)) + "\n"


def kept(parse_here, columns, *rows):
    output = parse_here(f"--input conllu --format conllu --keep {columns}", conllu(*rows)).stdout
    return [line.split("\t") for line in output.splitlines() if line[:1].isdigit()]


def test_given_tags_steer_the_other_columns(parse_here):
    _, saw = kept(parse_here, "upos", "I _ _ _ _ _ _", "saw _ NOUN _ _ _ _")
    assert saw[2:6] == ["saw", "NOUN", "NN", "Number=Sing"]
    _, leaves = kept(parse_here, "xpos", "She _ _ _ _ _ _", "leaves _ _ NNS _ _ _")
    assert leaves[2:5] == ["leaf", "NOUN", "NNS"]


def test_given_heads_and_relations_steer_each_other_and_may_break_a_rule(parse_here):
    rows = ["Cats _ _ _ _ 3 nsubj", "dogs _ _ _ _ 3 nsubj", "chase _ _ _ _ 0 root"]
    assert [row[6:8] for row in kept(parse_here, "head,deprel", *rows)] == [row.split()[-2:] for row in rows]
    by_heads = kept(parse_here, "head", *rows)
    assert [row[6] for row in by_heads] == ["3", "3", "0"] and [row[7] for row in by_heads].count("nsubj") == 1
    assert kept(parse_here, "deprel", "Dogs _ _ _ _ _ root", "bark _ _ _ _ _ _")[0][6] == "0"
