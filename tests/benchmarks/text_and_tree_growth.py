"""CPU time of the tokenisers, the sentence splitters and the tree reader on repetitive input of two sizes.

    python tests/benchmarks/text_and_tree_growth.py

Ten times the input should take about ten times as long. The worst few cases of each tool are listed.
"""

import time

from nfc_cli.core.text.line_breaks import unwrapped_spans
from nfc_cli.core.text.sentences import split_line, split_sentences
from nfc_cli.core.text.tokens import forms_and_bounds
from nfc_cli.core.trees.cleaning import clean_trees
from nfc_cli.core.trees.presets import PRESETS
from nfc_cli.core.trees.reading import numbered_trees

SIZES = (2_000, 20_000)
_REPEATED = "a|a.|A.|a-|re-|a'|a@|a_|_|1|1.|1-|1,|.|. |.)|:)|www.|a/|-|-le|\u0301|\u200d| |\n|Mr. |'|\"|<-|&#|[1]"
_LISTS_AND_PATHS = (
    '\n1. A|1. A 2. A |\n- |\n|(/a|(a\\|./|a.A|U.S. Rents |🎉|🎉 |a 🎉|\n🎉|."a|(a. A|1 000 |à peu |。|:) |a;'
)
_CITATIONS_AND_LINES = "1 Ab. |(Ab. |v. Ab. |Fed. |a.1,|a.[|A\n|a,\n|? a-"
TEXTS = "|".join((_REPEATED, _LISTS_AND_PATHS, _CITATIONS_AND_LINES)).split("|")
TREES = [
    "(",
    ")",
    "(S\n",
    "( ",
    "(S ",
    "(N a)",
    "(N a)\n",
    '(" ")',
    " ",
    "\u00a0",
    "(S )",
    "(N a b)",
    "a ",
    "##",
    "&",
    "/* */",
    "<s>(",
    "1.",
    "(N 0=a)",
    "-",
]


def read_and_clean(text):
    for frame in ("{}", "# {}", "<{}", "(S {})", "(S (N{0} a{0}))"):
        trees = numbered_trees(frame.format(text).split("\n"), "text", lambda error: None)
        list(clean_trees((tree for _, tree in trees), PRESETS["masc"] | PRESETS["icepahc"]))


TOOLS = {
    "English tokens": (lambda text: forms_and_bounds(text, "en"), TEXTS),
    "French tokens": (lambda text: forms_and_bounds(text, "fr", ("0_000", "à_peu_près")), TEXTS),
    "generic tokens": (lambda text: forms_and_bounds(text, "generic"), TEXTS),
    "lines": (lambda text: split_line(f"A. {text}. A", None), TEXTS),
    "sentences": (lambda text: split_sentences(f"A. {text}. A", "en"), TEXTS),
    "paragraphs": (lambda text: unwrapped_spans(f"A\n{text}\nA"), TEXTS),
    "trees": (read_and_clean, TREES),
}


def seconds(tool, text):
    started = time.process_time()
    tool(text)
    return time.process_time() - started


if __name__ == "__main__":
    for name, (tool, units) in TOOLS.items():
        tool("Warm up.")
        times = {unit: [seconds(tool, unit * (size // len(unit))) for size in SIZES] for unit in units}
        for unit, (small, large) in sorted(times.items(), key=lambda item: -item[1][1])[:3]:
            print(f"{name:15} {unit!r:10} {small:.3f} s, then {large:.3f} s")
