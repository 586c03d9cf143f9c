import csv
import io
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from dependency_treebanks import planted
from rich.cells import cell_len

from nfc_cli.api.rules import mine_rules
from nfc_cli.reports.rules import write_grammar
from nfc_cli.reports.rules.arcs import draw

HOSTILE = "=1+1<script>50%_\\x[/b]\x1b[2J{&}"


@pytest.fixture(scope="module")
def grammar(tmp_path_factory):
    """A treebank whose words, features, relations, glosses and comments all hold text that must stay text."""
    text = re.sub(r"\t(pron|noun)\d\t", lambda _: f"\t{HOSTILE}\t", planted(1500, noise=0.01))
    text = text.replace("Mood=Int", f"Mood={HOSTILE}").replace(
        "\tnsubj\t_\t_", f"\tnsubj:{HOSTILE}\t_\tGloss={HOSTILE}"
    )
    text = text.replace("# sent_id = ", f"# text_en = {HOSTILE}\n# sent_id = {HOSTILE}").replace("thing", "語" * 30)
    path = tmp_path_factory.mktemp("rules") / "<b>.conllu"
    path.write_text(text, encoding="utf-8")
    return mine_rules(path, target=["order:subject", "agreement"], top=4, resamples=2, exceptions=True, against=path)


def written(grammar, form, exceptions=True):
    stream = io.StringIO()
    write_grammar(grammar, stream, form, abridged=False, exceptions=exceptions)
    return stream.getvalue()


def test_the_terminal_gets_text_within_80_columns(grammar):
    report = written(grammar, "table", exceptions=False)
    assert "\x1b" not in report and "[/b]\\x1b[2J" in report
    assert max(map(cell_len, report.splitlines())) <= 80


def test_the_page_is_self_contained_and_holds_no_markup_of_the_user_s(grammar):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(written(grammar, "html"))
    assert [tag for tag, _ in tags].count("script") == 1 and "svg" in dict(tags)
    assert all("src" not in attributes and attributes.get("href", "#")[0] == "#" for _, attributes in tags)
    assert any("<script>50%" in text for text in texts) and any("<b>.conllu" in text for text in texts)


def test_latex_escapes_every_special_character(grammar):
    comment, *lines = written(grammar, "latex").splitlines()
    body = "\n".join(lines)
    assert "booktabs" in comment and r"\textless{}script\textgreater{}50\%\_\textbackslash{}x{[}/b{]}" in body
    assert not re.search(r"(?<!\\)[%_#$^\x1b]", body)
    assert len(re.findall(r"(?<!\\)\{", body)) == len(re.findall(r"(?<!\\)\}", body))


@pytest.mark.parametrize("exceptions", [False, True])
def test_a_spreadsheet_finds_no_formula(grammar, exceptions):
    header, *rows = csv.reader(io.StringIO(written(grammar, "tsv", exceptions)), delimiter="\t")
    assert rows and all(len(row) == len(header) for row in rows)
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    assert ("line" in header) == exceptions


def test_arcs_join_their_words_and_right_to_left_text_is_mirrored(grammar):
    example = grammar.questions[0].rules[0].examples[0]
    for words, direction in ((("ab", "cd", "ef"), 1), (("אב", "גד", "הו"), -1)):
        drawing = draw(replace(example, words=words))
        x = {word.text: word.x for word in drawing.words}
        [main] = [arc for arc in drawing.arcs if arc.main]
        assert main.end == x[words[example.dep]] and abs(main.start - x[words[example.gov]]) < 5
        assert direction * (x[words[1]] - x[words[0]]) > 0
