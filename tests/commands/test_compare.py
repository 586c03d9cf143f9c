"""`nfc compare` finds planted differences and no others, and users' text stays text in its reports."""

import json
import random
import warnings
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pytest
from dependency_treebanks import conllu

from nfc_cli import NfcError, NfcWarning, compare, find_words
from nfc_cli.core.measures.comparison.statistics import contrasts

MARKUP = "<script>alert(1)</script>"


def sentence(chance, passives, noun):
    subject = ["the DET _ 3 det", f"{chance.choice(['old ADJ _ 3 amod', 'barn NOUN _ 3 compound'])}"]
    if chance.random() < passives:
        words = [f"{noun} NOUN _ 5 nsubj:pass", "was AUX _ 5 aux:pass", "fed VERB Voice=Pass 0 root"]
    else:
        words = [f"{noun} NOUN _ 5 nsubj", "often ADV _ 5 advmod", "hunts VERB _ 0 root"]
    extras = ["today NOUN _ 5 obl", "here ADV _ 5 advmod", "alone ADJ _ 5 xcomp", "oh INTJ _ 5 discourse"]
    return [*subject, *words, *(word for word in extras if chance.random() < 0.4)]


def write(path, shares, lengths=(25,), seed=0, noun="owl", comment=""):
    """A document for each share of passives."""
    chance = random.Random(f"{path.name}{seed}")
    with path.open("a") as stream:
        for number, share in enumerate(shares):
            stream.write(f"# newdoc id = {seed}-{number}\n{comment}")
            stream.write(conllu(*(sentence(chance, share, noun) for _ in range(chance.choice(lengths)))))
    return path


def test_doubled_passives_come_first_with_their_copies_folded(tmp_path):
    low, high = write(tmp_path / "low.conllu", [0.2] * 30), write(tmp_path / "high.conllu", [0.4] * 30)
    result = compare(low, high)
    first = result.differences[0]
    assert "passive" in first.name and first.interval[0] < first.effect < first.interval[1] and first.interval[0] > 0
    assert sum("passive" in one.name for one in (*result.differences, *result.further_differences)) == 1
    assert list(result.to_dict())[:4] == ["version", "groups", "accuracy", "differences"]
    assert list(first.record())[:8] == ["kind", "name", "pattern", "rates", "effect", "interval", "q", "examples"]
    assert first.similar and result.accuracy > 0.75
    assert [example.group for example in first.examples] == ["low", "low", "high", "high"]
    assert all(one.text[slice(*one.marks[-1])] == "fed" for one in first.examples)
    for group, file, rate in zip(result.groups, (low, high), first.rates, strict=True):
        assert rate == pytest.approx(1000 * len(find_words(first.pattern, file)) / group.words, rel=0.02)


def test_every_constructions_pattern_finds_what_was_counted(tmp_path):
    """Each side is one document many times over, so its mean rate is that document's."""
    files = [tmp_path / "a.conllu", tmp_path / "b.conllu"]
    for file, share in zip(files, (0.1, 0.8), strict=True):
        text = write(file, [share]).read_text().partition("\n")[2]
        file.write_text(f"# newdoc\n{text}" * 10)
    with pytest.warns(NfcWarning, match="repeat another"):
        result = compare(*files)
    rows = [row for row in result.table().records() if row["kind"] == "construction"]
    assert len(rows) > 25
    for row in rows:
        hits = Counter(hit["file"] for hit in find_words(row["pattern"], files))
        counted = [row[f"rate:{group.name}"] * group.words / 1000 for group in result.groups]
        assert counted == pytest.approx([hits[str(file)] for file in files], abs=0.01), row["pattern"]


def test_neither_one_long_text_nor_the_lengths_make_a_finding(tmp_path):
    short = write(tmp_path / "short.conllu", [0.05] * 60, lengths=(2, 3))
    long = write(write(tmp_path / "long.conllu", [0.05] * 30, lengths=(40,)), [1.0], lengths=(1500,), seed=1)
    assert compare(short, long).differences == ()


def test_the_tests_keep_their_level_and_the_interval_covers_the_effect():
    chance, labels = np.random.default_rng(0), np.repeat([0, 1], [15, 45])
    assert np.mean(contrasts(chance.poisson(0.5, (60, 2000)).astype(float), labels).p < 0.01) <= 0.012
    found = contrasts(chance.normal(size=(60, 2000)) + 0.8 * labels[:, None], labels)
    assert np.mean(np.abs(found.effect - 0.8) < found.margin) == pytest.approx(0.95, abs=0.02)


def test_groups_by_a_field(tmp_path):
    for seed, (name, share, count) in enumerate([("a", 0.1, 15), ("b", 0.6, 15), ("c", 0.1, 15), ("d", 0.1, 2)]):
        write(tmp_path / "all.conllu", [share] * count, seed=seed, comment=f"# model = {name}\n")
    with pytest.warns(NfcWarning, match="left out the groups with too few documents.*d has 2"):
        result = compare(tmp_path / "all.conllu", by="model", plot=tmp_path / "plot.svg")
    assert [group.name for group in result.groups] == ["a", "b", "c"] and result.differences[0].group == "b"
    assert "(b)" in (tmp_path / "plot.svg").read_text()


def test_the_names_of_groups(tmp_path):
    (tmp_path / "x").mkdir()
    a, b, c = (write(tmp_path / name, [0.1]) for name in ("a.conllu", "b.conllu", "x/a.conllu"))
    for groups, expected in [
        (([a, b],), [("a", 1), ("b", 1)]),
        ((a, c), [(str(a), 1), (str(c), 1)]),
        (([a, c], b), [("group 1", 2), ("b", 1)]),
        (({"weak": [a, c], "strong": b},), [("weak", 2), ("strong", 1)]),
    ]:
        with pytest.warns(NfcWarning):
            assert [(group.name, group.documents) for group in compare(*groups).groups] == expected


def test_a_field_that_the_records_lack(sample_data):
    with pytest.raises(NfcError, match="no field 'star'; give --by one of"):
        compare(sample_data / "reviews.csv", text_field="body", by="star")


def test_too_few_documents_claim_nothing_and_fail(nfc, tmp_path):
    for name in ("low", "high"):
        (tmp_path / name).mkdir()
        for number in range(3):
            (tmp_path / name / f"{number}.txt").write_text("Owls hunt. " if name == "low" else "Mice were eaten.")
    done = nfc("compare", "-q", "low", "high", "--format", "json", "--plot", "a.png", cwd=tmp_path, status=1)
    record = json.loads(done.stdout)
    assert "too few documents" in done.stderr and (record["accuracy"], record["differences"]) == (None, [])
    assert record["groups"][0] == {"name": "low", "documents": 3, "words": 6} and record["version"] == 1
    table = nfc("compare", "low", "high", cwd=tmp_path, status=1)
    assert (table.stdout + table.stderr).count("too few documents") == 1
    with warnings.catch_warnings(), pytest.raises(NfcWarning, match="low has 3, high has 3"):
        warnings.simplefilter("error", NfcWarning)
        compare(tmp_path / "low", tmp_path / "high", model="missing")  # so the warning comes before any parsing
    assert "two or more" in nfc("compare", "low", cwd=tmp_path, status=2).stderr
    assert "given twice" in nfc("compare", "low", "low/0.txt", cwd=tmp_path, status=2).stderr


def test_users_text_stays_text(nfc, tmp_path):
    for seed, (name, share) in enumerate([("<img src=x onerror=f()>", 0.1), ("=cmd \x1b[31m$x$", 0.7)]):
        write(tmp_path / "<b>.conllu", [share] * 12, seed=seed, noun=MARKUP, comment=f"# model = {name}\n")
    nfc("compare", "<b>.conllu", "--by", "model", "-o", "page.html", cwd=tmp_path)
    tags, texts, page = set(), [], HTMLParser()
    page.handle_starttag, page.handle_data = lambda tag, _: tags.add(tag), texts.append
    page.feed((tmp_path / "page.html").read_text())
    assert {"svg", "mark"} <= tags and not tags & {"script", "img", "b"}
    assert MARKUP in "".join(texts) and "<img src=x onerror=f()>" in "".join(texts)
    done = nfc("compare", "<b>.conllu", "--by", "model", cwd=tmp_path)
    assert "passive" in done.stdout and "\x1b" not in done.stdout and done.stderr == ""
