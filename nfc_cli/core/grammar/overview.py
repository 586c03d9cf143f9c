"""The table by relation that opens a question, and the notes on what the question could and could not use."""

from collections import Counter
from collections.abc import Iterator

from nfc_cli.core.grammar.dependencies import Dependencies
from nfc_cli.core.grammar.expressions import WORD_ATTRIBUTES, Atom, Expression
from nfc_cli.core.grammar.inquiry import Inquiry
from nfc_cli.core.grammar.questions import NOMINALS
from nfc_cli.core.grammar.statistics import MIN_CASES
from nfc_cli.core.grammar.treebank import OWN_LAYERS, Treebank
from nfc_cli.core.grammar.wording import WORD_CLASSES, relation_name

_CLASSES = {"nominal": NOMINALS, "verb": ("AUX", "VERB")}
_CATCH_ALLS = ("mod", "udep")  # SUD leaves it to the word class to say what these are
_UNIFORM = 0.85
_LISTED = 20


def overview_rows(inquiry: Inquiry) -> list[tuple[str, Expression]]:
    """Named groups of instances, the largest first. A relation is split by word class where that matters."""
    question, rows = inquiry.question, []
    # A target about the relation itself would make each row a foregone conclusion.
    asked = {atom.attribute for atom in question.outcome if atom.node == "dep"}
    key = "upos" if asked & {"rel_synt", "rel_deep"} else "rel_synt"
    for value in _frequent(inquiry.instances.column("dep", key).counts()):
        atom = Atom("dep", key, (value,))
        inside = inquiry.instances.where(inquiry.instances.matches((atom,)))
        name = relation_name(value) or WORD_CLASSES.get(value, value)
        if question.feature:
            rows += [(label, (atom, *rest)) for label, rest in _agreement_rows(inside, name, value in _CATCH_ALLS)]
        elif question.is_order and len(counts := inside.column("dep", "upos").counts()) > 1:
            tags = _frequent(counts)
            split = [(f"{WORD_CLASSES.get(tag, tag)} as {name}", (atom, Atom("dep", "upos", (tag,)))) for tag in tags]
            rows += split if len(split) > 1 else [(name, (atom,))]
        else:
            rows.append((name, (atom,)))
    return sorted(rows, key=lambda row: -int(inquiry.instances.matches(row[1]).sum()))


def _agreement_rows(instances: Dependencies, name: str, mixed: bool) -> Iterator[tuple[str, Expression]]:
    for governor, gov_atom, _ in _word_classes(instances, "gov"):
        inside = instances.where(instances.matches((gov_atom,)))
        dependents = _word_classes(inside, "dep")
        if not dependents or (dependents[0][2] >= _UNIFORM * len(inside) and not mixed):
            yield f"{name} – {governor}", (gov_atom,)
        else:
            yield from ((f"{name} ({word}) – {governor}", (atom, gov_atom)) for word, atom, _ in dependents)


def _word_classes(instances: Dependencies, node: str) -> list[tuple[str, Atom, int]]:
    """The frequent word classes of a node, nominals and verbs each as one: name, atom and size."""
    broad = {tag: name for name, tags in _CLASSES.items() for tag in tags}
    counts = instances.column(node, "upos").map(lambda tag: broad.get(tag, tag)).counts()
    return [
        (WORD_CLASSES.get(name, name), Atom(node, "upos", _CLASSES.get(name, (name,))), counts[name])
        for name in _frequent(counts)
    ]


def _frequent(counts: Counter[str]) -> list[str]:
    return [value for value, count in counts.most_common() if count >= MIN_CASES]


def usage_note(inquiry: Inquiry, dependencies: Dependencies) -> str:
    """How much of the scope an agreement question could use, and which layers gave it values."""
    feature, instances = inquiry.question.feature or "", inquiry.instances
    total = int(dependencies.matches(inquiry.question.scope).sum())
    layers = dict(inquiry.layers)
    for name in (f"{feature}[{layer}]" for layer in OWN_LAYERS):
        layers[name] = int((instances.column("dep", name).present() | instances.column("gov", name).present()).sum())
    note = f"{len(instances):,} of {total:,} dependencies have {feature} on both words"
    if used := ", ".join(f"{name} in {count:,}" for name, count in layers.items() if count):
        return f"{note}; it was read from {used}."
    return f"{note}."


def mismatch_notes(inquiry: Inquiry) -> Iterator[str]:
    """A value that never agrees, as Com does not with Masc or Fem, may be no sign of disagreement at all."""
    if inquiry.values is None:
        return
    pairs, codes = inquiry.values.pairs, inquiry.values.codes
    agreeing = {value for code in set(codes[inquiry.outcome].tolist()) for value in pairs[code]}
    differing = [pairs[code] for code in codes[~inquiry.outcome].tolist()]
    for value, count in Counter(value for pair in differing for value in pair if value not in agreeing).most_common(1):
        if count >= MIN_CASES and 2 * count > len(differing):
            yield f"{count:,} of the {len(differing):,} that differ involve {value}, a value that never agrees here."


def unknown_names(treebank: Treebank, expression: Expression) -> Iterator[str]:
    """A note for each attribute or value that occurs nowhere, with those that do."""
    for atom in expression:
        for attribute in (atom.attribute, *(atom.other or ())[1:]):
            if attribute not in (*WORD_ATTRIBUTES, *treebank.features):
                yield f"No word has {attribute}. The features are: {_listing(list(treebank.features))}."
        if atom.attribute in treebank.features or atom.attribute in set(WORD_ATTRIBUTES) - {"position"}:
            known = treebank.column(atom.attribute).counts()
            if atom.values and not any(value in known for value in atom.values):
                values = _listing([value for value, _ in known.most_common()])
                yield f"No word has {atom.attribute}={'|'.join(atom.values)}. Its values are: {values}."


def inventory(treebank: Treebank) -> str:
    relations = [name for name, _ in treebank.column("rel_synt").counts().most_common()]
    features = [name for name in treebank.features if "[" not in name]
    return f"The treebank has the features {_listing(features)}; and the relations {_listing(relations)}."


def _listing(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return (", ".join(names[:_LISTED]) or "(none)") + more
