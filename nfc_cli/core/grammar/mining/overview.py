"""The table by relation that opens a question, and the notes on what the question could and could not use."""

from collections import Counter
from collections.abc import Iterator

from nfc_cli.core.grammar.glossary import WORD_CLASSES, relation_name
from nfc_cli.core.grammar.mining.dataset import Dataset
from nfc_cli.core.grammar.mining.questions import NOMINALS, fragments
from nfc_cli.core.grammar.statistics import MIN_CASES
from nfc_cli.core.phrasing import listing
from nfc_cli.core.treebank.dependencies import Dependencies
from nfc_cli.core.treebank.expressions import Atom, Expression, expression_text
from nfc_cli.core.treebank.treebank import OWN_LAYERS, Treebank

_CLASSES = {"nominal": NOMINALS, "verb": ("AUX", "VERB")}
_CATCH_ALLS = ("mod", "udep")  # SUD leaves it to the word class to say what these are
_UNIFORM = 0.85


def overview_rows(dataset: Dataset) -> list[tuple[str, Expression]]:
    """Named groups of instances, the largest first. A relation is split by word class where that matters."""
    question, rows = dataset.question, []
    # A target about the relation itself would make each row a foregone conclusion.
    asked = {atom.attribute for atom in question.outcome if atom.node == "dep"}
    key = "upos" if asked & {"rel_synt", "rel_deep", "role"} else "rel_synt"
    for value in _frequent(dataset.instances.column("dep", key).counts()):
        atom = Atom("dep", key, (value,))
        inside = dataset.instances.where(dataset.instances.matches((atom,)))
        name = relation_name(value) or WORD_CLASSES.get(value, value)
        if question.feature and set(question.outcome[0].nodes) == {"dep", "gov"}:
            rows += [(label, (atom, *rest)) for label, rest in _agreement_rows(inside, name, value in _CATCH_ALLS)]
        elif question.is_order and len(counts := inside.column("dep", "upos").counts()) > 1:
            tags = _frequent(counts)
            split = [(f"{WORD_CLASSES.get(tag, tag)} as {name}", (atom, Atom("dep", "upos", (tag,)))) for tag in tags]
            rows += split if len(split) > 1 else [(name, (atom,))]
        else:
            rows.append((name, (atom,)))
    return sorted(rows, key=lambda row: -int(dataset.instances.matches(row[1]).sum()))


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


def usage_note(dataset: Dataset, dependencies: Dependencies) -> str:
    """How much of the scope an agreement question could use, and which layers gave it values."""
    feature, instances = dataset.question.feature or "", dataset.instances
    total = int(dataset.question.candidates(dependencies).matches(dataset.question.scope).sum())
    layers = dict(dataset.layers)
    for name in (f"{feature}[{layer}]" for layer in OWN_LAYERS):
        layers[name] = int((instances.column("dep", name).present() | instances.column("gov", name).present()).sum())
    note = f"{len(instances):,} of {total:,} dependencies have {feature} on both words"
    if used := ", ".join(f"{name} in {count:,}" for name, count in layers.items() if count):
        return f"{note}; it was read from {used}."
    return f"{note}."


def mismatch_notes(dataset: Dataset) -> Iterator[str]:
    """A note if most mismatches involve a value that never matches, such as Com against Masc or Fem."""
    if dataset.values is None:
        return
    pairs, codes = dataset.values.pairs, dataset.values.codes
    agreeing = {value for code in set(codes[dataset.outcome].tolist()) for value in pairs[code]}
    differing = [pairs[code] for code in codes[~dataset.outcome].tolist()]
    for value, count in Counter(value for pair in differing for value in pair if value not in agreeing).most_common(1):
        if count >= MIN_CASES and 2 * count > len(differing):
            yield f"{count:,} of the {len(differing):,} that differ involve {value}, a value that never agrees here."


def reading_notes(dataset: Dataset, dependencies: Dependencies) -> Iterator[str]:
    """How many values were ambiguous, and how many roots a question of case left out."""
    question, instances = dataset.question, dataset.instances
    for atom in question.outcome:
        if atom.values and atom.node in ("dep", "gov") and atom.attribute in dataset.treebank.features:
            column = instances.column(atom.node, atom.attribute)
            if several := column[column.satisfying(lambda value: "," in value)].counts():
                yield (
                    f"{several.total():,} of the {len(instances):,} values of {atom.attribute} are ambiguous, such as "
                    f"{several.most_common(1)[0][0]}; such a value counts as each of its readings."
                )
    if question.target.kind == "case":
        words = Dependencies.of(dependencies.treebank, roots=True)
        if count := int((fragments(words) & words.matches(question.scope)).sum()):
            target = expression_text(question.outcome)
            yield f"{count:,} root(s) that head no clause, as in a title, are left out; --target {target} counts them."


def labels_note(treebank: Treebank) -> str:
    relations = [name for name, _ in treebank.column("rel_synt").counts().most_common()]
    features = [name for name in treebank.features if "[" not in name]
    return f"The treebank has the features {listing(features)}; and the relations {listing(relations)}."
