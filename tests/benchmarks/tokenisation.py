"""Token and sentence F1, and speed, on a CoNLL-U file or on French trees.

    python tests/benchmarks/tokenisation.py en_ewt-ud-dev.conllu.xz [--language fr] [--errors 50]
    python tests/benchmarks/tokenisation.py fr-sequoia/dev.trees.xz --language fr --compounds fr-sequoia/train.trees.xz

A token or sentence is right if it starts and ends where the treebank's does. Gold tokens are syntactic words
(`do`, `n't`), except where those do not spell the text (French `du`). Sentences are split by paragraph. Trees hold
no raw text, so their words are joined by the rules of French typography.
"""

import argparse
import re
import textwrap
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from nfc_cli.core.files import read_lines
from nfc_cli.core.text.compounds import learn_compounds
from nfc_cli.core.text.line_breaks import unwrapped_spans
from nfc_cli.core.text.sentences import split_line, split_sentences
from nfc_cli.core.text.tokens import SCHEMES, forms_and_bounds
from nfc_cli.core.trees.escapes import unescape_brackets
from nfc_cli.core.trees.reading import read_trees


@dataclass
class Sentence:
    genre: str = ""
    text: str = ""
    starts_paragraph: bool = False
    rows: list = field(default_factory=list)

    def tokens(self):
        forms = {row[0]: row[1] for row in self.rows}
        for name in [name for name in forms if "-" in name]:
            first, last = map(int, name.split("-"))
            parts = [str(number) for number in range(first, last + 1)]
            for dropped in [name] if "".join(forms[part] for part in parts) == forms[name] else parts:
                del forms[dropped]
        return [form for name, form in forms.items() if "." not in name]


def read_sentences(path):
    sentence = Sentence()
    for line in [*read_lines(path), ""]:
        if line.startswith("# text = "):
            sentence.text = line.removeprefix("# text = ")
        elif line.startswith("# sent_id = "):
            sentence.genre = line.removeprefix("# sent_id = ").split("-")[0]
        elif line.startswith(("# newpar", "# newdoc")):
            sentence.starts_paragraph = True
        elif line[:1].isdigit():
            sentence.rows.append(line.split("\t"))
        elif not line and sentence.rows:
            yield sentence
            sentence = Sentence()


def tree_words(path):
    return [[unescape_brackets(word) for word in tree.words] for tree in read_trees(path)]


def french_text(words):
    text = " ".join(words).replace("'_", "'").replace("_/_", "/").replace("_", " ")
    text = re.sub(r'" (.*?) "', r'"\1"', text)
    return re.sub(r"(?<=\w['-]) |(?<=[(\[/]) | (?=[,.)\]/]|-[^\W\d])", "", text)


def read_french_trees(path):
    for words in tree_words(path):
        yield Sentence(text=french_text(words), rows=[[str(number), word] for number, word in enumerate(words)])


def spans(pieces):
    """Each piece by its place in the text without white space and underscores."""
    lengths = (len(re.sub(r"\s|(?<=[^\s_])_(?=[^\s_])", "", piece)) for piece in pieces)
    return dict(zip(pairwise([0, *accumulate(lengths)]), pieces, strict=True))


def count(gold, found):
    return Counter(matched=len(spans(gold).keys() & spans(found).keys()), gold=len(gold), found=len(found))


def f1(counts):
    return 200 * counts["matched"] / (counts["gold"] + counts["found"])


def differences(gold, found):
    gold, found = spans(gold), spans(found)
    shared_ends = sorted({0} | {end for _, end in gold} & {end for _, end in found})
    for start, end in pairwise(shared_ends):
        if (start, end) not in gold or (start, end) not in found:
            yield tuple(" ".join(t for (at, _), t in side.items() if start <= at < end) for side in (gold, found))


def report_tokens(sentences, scheme, compounds, errors):
    forms_and_bounds("Compile the rules first.", scheme, compounds)
    started = time.process_time()
    found = [forms_and_bounds(sentence.text, scheme, compounds)[0] for sentence in sentences]
    print(f"{1e6 * (time.process_time() - started) / len(sentences):.0f} microseconds a sentence")
    by_genre, wrong = defaultdict(Counter), Counter()
    for sentence, tokens in zip(sentences, found, strict=True):
        by_genre[sentence.genre] += count(sentence.tokens(), tokens)
        wrong.update(differences(sentence.tokens(), tokens))
    print(f"token F1 {f1(sum(by_genre.values(), Counter())):.2f}")
    for genre, counts in sorted(by_genre.items()) if 1 < len(by_genre) <= 10 else ():
        print(f"  {genre} {f1(counts):.2f}")
    for (gold, ours), times in wrong.most_common(errors):
        print(f"{times} {gold}  =>  {ours}")


def report_sentences(sentences, language):
    paragraphs = []
    for sentence in sentences:
        if sentence.starts_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(sentence.text)
    counts = Counter()
    for paragraph in paragraphs:
        text = " ".join(paragraph)
        counts += count(paragraph, [text[start:end] for start, end in split_sentences(text, language)])
    print(f"sentence F1 {f1(counts):.2f}")
    texts = list(map(" ".join, paragraphs))
    wrapped = [textwrap.fill(text, 72, break_long_words=False, break_on_hyphens=False) for text in texts]
    layouts = {
        "wrapped, with blank lines": wrapped,
        "wrapped, without them": ["\n".join(wrapped)],
        "one paragraph a line": ["\n".join(texts)],
    }
    for layout, blocks in layouts.items():
        pieces = [block[start:end] for block in blocks for start, end in unwrapped_spans(block)]
        found = [piece[start:end] for piece in pieces for start, end in split_sentences(piece, language)]
        print(f"  {layout} {f1(count([sentence.text for sentence in sentences], found)):.2f}")


def report_lines(sentences, language):
    """How often a line is split: wrongly if it holds one sentence, rightly if it holds two with a stop between them."""
    started = time.process_time()
    wrongly = sum(len(split_line(sentence.text, language)) > 1 for sentence in sentences)
    microseconds = 1e6 * (time.process_time() - started) / len(sentences)
    print(f"lines of one sentence: {wrongly} of {len(sentences)} split, {microseconds:.0f} microseconds each")
    pairs = [(one.text, other.text) for one, other in pairwise(sentences) if one.text.endswith(tuple(".!?।"))]
    rightly = sum(len(one) in [end for _, end in split_line(f"{one} {other}", language)] for one, other in pairs)
    print(f"lines of two sentences: {rightly} of {len(pairs)} split between them")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("treebank")
    parser.add_argument("--language", default="en", help="any code but en and fr takes the generic rules")
    parser.add_argument("--compounds", metavar="TREES", help="join the compounds of these training trees")
    parser.add_argument("--errors", type=int, default=0, help="list this many of the commonest token errors")
    arguments = parser.parse_args()
    treebank = list((read_sentences if ".conllu" in arguments.treebank else read_french_trees)(arguments.treebank))
    scheme = arguments.language if arguments.language in SCHEMES else "generic"
    learnt = learn_compounds(tree_words(arguments.compounds), scheme) if arguments.compounds else ()
    report_tokens(treebank, scheme, learnt, arguments.errors)
    report_sentences(treebank, arguments.language)
    report_lines(treebank, arguments.language)
