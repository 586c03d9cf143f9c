"""A set of dependencies, and which of them an expression matches."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nfc_cli.core.grammar.expressions import POSITIONS, WORD_ATTRIBUTES, Atom, Expression
from nfc_cli.core.grammar.treebank import OWN_LAYERS, Column, Indices, Mask, Treebank, relation_parts

# A word attached in one of these ways is not a real governor.
NON_GOVERNORS = ("orphan", "goeswith", "reparandum")
_LAYER_OF_RELATION = {"nsubj": "subj", "csubj": "subj", "subj": "subj", "obj": "obj", "iobj": "io"}


@dataclass(frozen=True, slots=True)
class Dependencies:
    """`dep` and `gov` index the treebank's words."""

    treebank: Treebank
    dep: Indices
    gov: Indices

    @classmethod
    def of(cls, treebank: Treebank) -> "Dependencies":
        unreal = treebank.relations.map(lambda relation: relation_parts(relation)[0]).among(NON_GOVERNORS)
        dep = np.flatnonzero((treebank.head >= 0) & ~unreal[treebank.head])
        return cls(treebank, dep, treebank.head[dep])

    def __len__(self) -> int:
        return len(self.dep)

    def where(self, mask: Mask) -> "Dependencies":
        return Dependencies(self.treebank, self.dep[mask], self.gov[mask])

    def column(self, node: str, attribute: str) -> Column:
        """The value of `dep`, `gov` or `grandparent` in each dependency."""
        words = self.treebank.head[self.gov] if node == "grandparent" else getattr(self, node)
        if attribute == "position":
            below = self.dep if node == "gov" else self.gov
            column = Column(1 + (words > below), ("", *POSITIONS[node]))
        else:
            column = self.treebank.column(attribute)[words]
        return Column(column.codes * (words >= 0), column.values)

    def matches(self, expression: Expression) -> Mask:
        mask = np.ones(len(self), bool)
        for atom in expression:
            mask &= self._matches_atom(atom)
        return mask

    def _matches_atom(self, atom: Atom) -> Mask:
        if atom.other:
            pairs = self.compared(atom)
            return pairs.present() & (pairs.equal() != atom.negated)
        if atom.node not in ("siblings", "grandchildren"):
            return _holds(atom, self.column(atom.node, atom.attribute)) != atom.negated
        head = self.treebank.head
        holds = _holds(atom, self.treebank.column(atom.attribute))
        children = np.bincount(head[holds] + 1, minlength=len(head) + 1)[1:]
        found = children[self.gov] > holds[self.dep] if atom.node == "siblings" else children[self.dep] > 0
        return found != atom.negated

    def compared(self, atom: Atom) -> "ValuePairs":
        """The two values that an atom such as `dep.Number=gov.Number` compares."""
        assert atom.other
        if feature := agreement_feature(replace(atom, negated=False)):
            governors = self.column("gov", feature)
            for _, used, layered in self.indexing_layers(feature):
                governors = governors.replaced(used, layered)
            return ValuePairs.of(self.column("dep", feature), governors)
        return ValuePairs.of(self.column(atom.node, atom.attribute), self.column(*atom.other))

    def indexing_layers(self, feature: str) -> Iterator[tuple[str, Mask, Column]]:
        """Each layer on which governors describe this very dependent, as `Number[subj]` does a subject.

        With its name come the dependencies that it applies to, and the governors' values on it.
        """
        layers = [layer for layer in self.treebank.layers(feature) if layer not in OWN_LAYERS]
        if not layers:
            return
        relations = self.treebank.relations[self.dep]
        by_relation = relations.map(lambda relation: _layer_of(relation, layers))
        main = relations.map(lambda relation: relation_parts(relation)[0])
        case = self.column("dep", "Case").map(str.lower)
        for layer in layers:
            # Basque names its layers after the argument's case.
            applies = by_relation.among([layer]) | (main.among([*_LAYER_OF_RELATION, "comp"]) & case.among([layer]))
            if layer == "psor":
                applies |= main.among(["nmod", "udep"]) & case.among(["gen"])
            column = self.column("gov", f"{feature}[{layer}]")
            yield f"{feature}[{layer}]", applies & column.present(), column


@dataclass(frozen=True, slots=True)
class ValuePairs:
    """Two values a dependency, as an index into the distinct `pairs`."""

    codes: Indices
    pairs: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, first: Column, second: Column) -> "ValuePairs":
        width = len(second.values)
        distinct, codes = np.unique(first.codes.astype(np.int64) * width + second.codes, return_inverse=True)
        return cls(codes, tuple((first.values[pair // width], second.values[pair % width]) for pair in distinct))

    def present(self) -> Mask:
        return np.array([all(pair) for pair in self.pairs], bool)[self.codes]

    def equal(self) -> Mask:
        return np.array([_compatible(*pair) for pair in self.pairs], bool)[self.codes]

    def chance_agreement(self, mask: Mask) -> float:
        """How often the values would be equal if, within `mask`, the words were paired at random."""
        counts = np.bincount(self.codes[mask])
        first: Counter[str] = Counter()
        second: Counter[str] = Counter()
        for index in np.flatnonzero(counts):
            first[self.pairs[index][0]] += int(counts[index])
            second[self.pairs[index][1]] += int(counts[index])
        # Single values agree only with themselves, so a feature with thousands of them is not compared pair by pair.
        several = [value for value in second if "," in value]
        agreeing = sum(
            count * second[other]
            for value, count in first.items()
            for other in {*value.split(","), *several}
            if _compatible(value, other)
        )
        return agreeing / first.total() ** 2


def agreement_feature(atom: Atom) -> str | None:
    """F, if the atom is `dep.F=gov.F` for a morphological feature."""
    if atom.other is None or atom.negated or atom.attribute in WORD_ATTRIBUTES:
        return None
    sides = {(atom.node, atom.attribute), atom.other}
    return atom.attribute if sides == {("dep", atom.attribute), ("gov", atom.attribute)} else None


def _holds(atom: Atom, column: Column) -> Mask:
    return column.among(atom.values) if atom.values else column.present()


def _compatible(first: str, second: str) -> bool:
    """`Masc,Neut` agrees with `Masc`."""
    return first == second or bool(set(first.split(",")) & set(second.split(",")) - {""})


def _layer_of(relation: str, layers: list[str]) -> str:
    main, *subtypes = relation_parts(relation)
    named = [subtype for subtype in subtypes if subtype in layers]
    return named[0] if named else "psor" if "poss" in subtypes else _LAYER_OF_RELATION.get(main, "")
