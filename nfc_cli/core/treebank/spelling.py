"""Attributes and values that an expression names and the treebank lacks, with the nearest real ones."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from nfc_cli.core.phrasing import MOST_LISTED, listing
from nfc_cli.core.treebank.columns import Column
from nfc_cli.core.treebank.dependencies import holds
from nfc_cli.core.treebank.expressions import (
    ALWAYS_DERIVED,
    STRUCTURE_ATTRIBUTES,
    WORD_ATTRIBUTES,
    Atom,
    Expression,
    RequestAtom,
    leaves,
)
from nfc_cli.core.treebank.grew.graph import Graph
from nfc_cli.core.treebank.grew.requests import Comparison, Edge, Feature, Key, Node, Request, Term
from nfc_cli.core.treebank.grew.search import has_feature
from nfc_cli.core.treebank.nodes import META
from nfc_cli.core.treebank.treebank import MISC_PREFIX, Treebank

_MOST_NOTES = 10  # each compares a name with every word form, and a list may have a thousand
_NEAREST = 3
_COMPARED_LENGTH = 60


def unknown_names(treebank: Treebank, expression: Expression) -> Iterator[str]:
    """A note for each of the first attributes and values that occur nowhere."""
    return islice(_unknown_names(treebank, expression), _MOST_NOTES)


def _unknown_names(treebank: Treebank, expression: Expression) -> Iterator[str]:
    for atom in leaves(expression):
        if isinstance(atom, RequestAtom):
            yield from unknown_in_request(treebank, atom.request)
            continue
        fields = filter(None, [(atom.node, atom.attribute), atom.other])
        if notes := [note for node, attribute in fields if (note := unknown_attribute(treebank, node, attribute))]:
            yield from notes
        elif not atom.second_node:
            yield from _unknown_values(treebank, atom)


def unknown_attribute(treebank: Treebank, node: str, attribute: str) -> str | None:
    if node == META:
        if attribute in (keys := treebank.comment_keys):
            return None
        return f"No sentence has the comment {attribute}.{_guess(attribute, keys)} The comments are: {listing(keys)}."
    if attribute in (*WORD_ATTRIBUTES, *ALWAYS_DERIVED) or treebank.is_feature(attribute):
        return None
    if treebank.is_misc_key(attribute.removeprefix(MISC_PREFIX)):
        return None
    own = [name for name in WORD_ATTRIBUTES if attribute.islower() or name not in STRUCTURE_ATTRIBUTES]
    guess = _guess(attribute, [*own, "deprel", *treebank.features, *treebank.misc_keys])
    misc = f" MISC has: {listing(treebank.misc_keys)}." if treebank.misc_keys else ""
    return f"No word has {attribute}.{guess} The features are: {listing(treebank.features)}.{misc}"


def unknown_in_request(
    treebank: Treebank,
    request: Request,
    keys: Sequence[Key] = (),
    is_known: Callable[[str, str | None], bool] = lambda *_: False,
) -> Iterator[str]:
    """A note for each feature or value in a Grew request that occurs nowhere, unless it `is_known`."""
    graph = Graph.of(treebank)
    named = [(term.of[0], Feature(term.name)) for key in keys for term in key.terms[-1:] if not term.is_function]
    edges = {name for block in (request.pattern, *request.filters) for name in block.edges}
    for clause in (clause for block in (request.pattern, *request.filters) for clause in block.clauses):
        match clause:
            case Node(name, alternatives):
                named += [(name, feature) for features in alternatives for feature in features]
            case Edge(features=features):
                named += [("", feature) for feature in features]
            case Comparison(left, _, right):
                terms = [each for each in (left, right) if isinstance(each, Term) and not each.is_function]
                named += [(term.of[0], right if isinstance(right, Feature) else Feature(term.name)) for term in terms]
    notes = (_unknown_feature(graph, "" if owner in edges else owner, feature, is_known) for owner, feature in named)
    return islice((note for each in notes for note in each), _MOST_NOTES)


def _unknown_feature(
    graph: Graph, owner: str, feature: Feature, is_known: Callable[[str, str | None], bool]
) -> Iterator[str]:
    """`owner` is a node, `meta`, or empty for an edge."""
    name, kind = feature.name, "sentence" if owner == META else "word" if owner else "edge"
    if name in (("__id__",) if owner else ("length", "delta")):
        return
    column = graph.treebank.comment(name) if owner == META else (graph.feature if owner else graph.edge_feature)(name)
    if owner and not column.present().any():
        names = graph.treebank.comment_keys if owner == META else graph.feature_names
        advice = _guess(name, [each for each in names if each != name]) or f" There are: {listing(names)}."
        yield from [f"No {kind} has {name}.{advice}"] * (not is_known(name, None))
        return
    if (
        feature.regex is not None
        and not is_known(name, feature.regex)
        and not has_feature(column, Feature(name, regex=feature.regex)).any()
    ):
        advice = ' In re"...", write \\| and \\( \\) for alternatives and groups.' * bool(
            re.search(r"\\[|(]", feature.regex)
        )
        yield f"No {kind} has a {name} that the regular expression matches as a whole.{advice}"
    for value in (value for value in feature.values if not (column.among([value]).any() or is_known(name, value))):
        known = _by_frequency(column.counts())
        yield f"No {kind} has {name}={value}.{_guess(value, known) or f' Its values are: {listing(known)}.'}"


def _unknown_values(treebank: Treebank, atom: Atom) -> Iterator[str]:
    column: Column = treebank.comment(atom.attribute) if atom.node == META else treebank.column(atom.attribute)
    choices = [Atom(atom.node, atom.attribute, (value,)) for value in atom.values]
    choices += [Atom(atom.node, atom.attribute, regexes=(regex,)) for regex in atom.regexes]
    for choice in choices or [Atom(atom.node, atom.attribute)]:
        if holds(treebank, choice, column).any():
            continue
        known = _by_frequency(column.counts())
        advice = _guess(choice.values[0], known) if choice.values else ""
        if choice.regexes:
            advice = " A regular expression must match the whole value."
        elif atom.attribute == "rel_synt" and "@" in "".join(choice.values):
            advice = " A relation with @ is a value of rel_deep."
        elif layers := treebank.layers(atom.attribute):
            advice += f" It also has layers, such as {atom.attribute}[{layers[0]}]."
        values = "" if advice and len(known) > MOST_LISTED else f" Its values are: {listing(known)}."
        named = str(choice).removeprefix(f"{atom.node}.")
        yield f"No {'sentence' if atom.node == META else 'word'} has {named}.{advice}{values}"


def _by_frequency(counts: Counter[str]) -> list[str]:
    return [value for value, _ in counts.most_common()]


def _guess(wanted: str, known: Iterable[str]) -> str:
    by_folded: dict[str, str] = {}
    for name in known:
        by_folded.setdefault(_folded(name), name)
    close = difflib.get_close_matches(_folded(wanted), by_folded, _NEAREST, 0.6)
    if _folded(wanted) in by_folded:
        close = close[:1]
    return f" Did you mean {' or '.join(by_folded[name] for name in close)}?" if close else ""


def _folded(name: str) -> str:
    """The name without capitals and accents, which are the likeliest typing errors."""
    letters = unicodedata.normalize("NFD", name[:_COMPARED_LENGTH].casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
