"""A set of dependencies, and which of them an expression matches."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from nfc_cli.core.regexes import BoundedRegex
from nfc_cli.core.treebank.columns import Column, Indices, Mask, ValuePairs
from nfc_cli.core.treebank.expressions import WORD_ATTRIBUTES, AnyOf, Atom, Expression, RequestAtom, feature_of, leaves
from nfc_cli.core.treebank.grew.requests import OPERATORS
from nfc_cli.core.treebank.grew.search import Search
from nfc_cli.core.treebank.matching import Choice, Links, Rows, Step, Test, in_order, solutions, solvable
from nfc_cli.core.treebank.nodes import GROUP_NODES, META, NEIGHBOURS, absences, is_bound, lineage, parent_of
from nfc_cli.core.treebank.schemes import current_name, relation_parts
from nfc_cli.core.treebank.treebank import OWN_LAYERS, Treebank

# A word attached in one of these ways is not a real governor.
NON_GOVERNORS = ("orphan", "goeswith", "reparandum")
_LAYER_OF_RELATION = {"nsubj": "subj", "csubj": "subj", "subj": "subj", "obj": "obj", "iobj": "io"}


@dataclass(frozen=True, slots=True)
class Dependencies:
    """`dep`, `gov` and the nodes that are `bound` index the treebank's words. A root's `gov` is -1."""

    treebank: Treebank
    dep: Indices
    gov: Indices
    bound: Mapping[str, Indices] = field(default_factory=dict)
    # The last column that was asked for, since its values are often tried one after another.
    _latest: dict[tuple[str, str], Column] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, treebank: Treebank, roots: bool = False) -> "Dependencies":
        unreal = treebank.relations.map(lambda relation: relation_parts(relation)[0]).among(NON_GOVERNORS)
        kept = (treebank.head >= 0) & ~unreal[treebank.head]
        kept[treebank.roots] = roots
        dep = np.flatnonzero(kept)
        return cls(treebank, dep, treebank.head[dep])

    @classmethod
    def of_every_word(cls, treebank: Treebank) -> "Dependencies":
        return cls(treebank, np.arange(len(treebank.words)), treebank.head)

    def __len__(self) -> int:
        return len(self.dep)

    def where(self, rows: Mask | Indices) -> "Dependencies":
        bound = {node: words[rows] for node, words in self.bound.items()}
        return Dependencies(self.treebank, self.dep[rows], self.gov[rows], bound)

    def by_scheme(self) -> list["Dependencies"]:
        """Those of each scheme, the more frequent first. The treebank of each takes that scheme for its own."""
        if len(present := self.treebank.schemes.present) == 1:
            return [self]
        schemes = self.column(META, "scheme")
        return [replace(self.where(schemes.among([each])), treebank=self.treebank.read_as(each)) for each in present]

    def words(self, node: str) -> Indices:
        """The word that fills a node in each dependency, or -1."""
        if node == "grandparent":
            return np.where(self.gov >= 0, self.treebank.head[self.gov], -1)
        if node in NEIGHBOURS:
            words, sentence_of = self.words(node[:3]), self.treebank.sentence_of
            beside = np.clip(words + (1 if node.endswith("next") else -1), 0, len(sentence_of) - 1)
            return np.where((words >= 0) & (beside != words) & (sentence_of[beside] == sentence_of[words]), beside, -1)
        if node == "verb":
            return self.treebank.structure.verb[self.dep]
        return self.dep if node == "dep" else self.gov if node == "gov" else self.bound[node]

    def column(self, node: str, attribute: str) -> Column:
        """The value, in each dependency, of a node that is one word, or of the sentence's comment."""
        if node == META:
            return self.treebank.comment(attribute)[self.treebank.sentence_of[self.dep]]
        if attribute == "position":
            return self._position(node, "gov" if node in ("dep", "grandparent") else "dep")
        if (column := self._latest.get((node, attribute))) is None:
            self._latest.clear()
            column = self._latest[node, attribute] = self.treebank.column(attribute).at(self.words(node))
        return column

    def matches(self, expression: Expression) -> Mask:
        """Which dependencies match. A node that is not bound yet may be any word that makes the expression true."""
        if all(map(self._knows, expression)):
            return self._meets(expression)
        return solvable(self._rows(), _steps(self.treebank, expression, list(self.bound)))

    def bind(self, expression: Expression) -> "Dependencies":
        """Those that match, with nodes such as `sibling` fixed to the nearest words that fit."""
        if all(map(self._knows, expression)):
            return self.where(self._meets(expression))
        steps = _steps(self.treebank, expression, list(self.bound))
        nodes = ["dep", "gov", *self.bound, *(step.node for step in steps if isinstance(step, Choice))]
        found = [Rows(self.dep[:0], dict.fromkeys(nodes, self.dep[:0])), *map(_nearest, solutions(self._rows(), steps))]
        at = {node: np.concatenate([rows.at[node] for rows in found]) for node in nodes}
        return _dependencies(self.treebank, _nearest(Rows(np.concatenate([rows.origin for rows in found]), at)))

    def compared(self, atom: Atom) -> ValuePairs:
        """The two values that an atom such as `dep.Number=gov.Number` compares. Its nodes must be bound."""
        assert atom.other
        lists = self.treebank.is_feature(atom.attribute)
        feature = agreement_feature(replace(atom, negated=False))
        if feature and "dep" in atom.nodes:
            (_, own), (node, attribute) = sorted([(atom.node, atom.attribute), atom.other], key=lambda n: n[0] != "dep")
            others = self.column(node, attribute)
            # A layer describes the dependent on its governor, and on the auxiliary beside it.
            describes = node in ("gov", "grandparent") or ("sibling" in node and "child" not in node)
            for _, used, layered in self.indexing_layers(feature, node) if describes else ():
                others = others.replaced(used, layered)
            return ValuePairs.of(self.column("dep", own), others, lists)
        sides = [(atom.node, atom.attribute), atom.other]
        first, second = sorted(sides, key=lambda side: side[0] != "dep")
        return ValuePairs.of(self.column(*first), self.column(*second), lists)

    def indexing_layers(self, feature: str, node: str = "gov") -> Iterator[tuple[str, Mask, Column]]:
        """Each layer on which governors describe this very dependent, as `Number[subj]` does a subject.

        With its name come the dependencies that it applies to, and the governors' values on it.
        """
        layers = [layer for layer in self.treebank.layers(feature) if layer not in OWN_LAYERS]
        if not layers:
            return
        relations = self.treebank.relations[self.dep].map(current_name)
        by_relation = relations.map(lambda relation: layer_of(relation, layers))
        main = relations.map(lambda relation: relation_parts(relation)[0])
        case = self.column("dep", "Case").map(str.lower)
        for layer in layers:
            # Basque names its layers after the argument's case.
            applies = by_relation.among([layer]) | (main.among([*_LAYER_OF_RELATION, "comp"]) & case.among([layer]))
            if layer == "psor":
                applies |= main.among(["nmod", "udep"]) & case.among(["gen"])
            column = self.column(node, f"{feature}[{layer}]")
            yield f"{feature}[{layer}]", applies & column.present(), column

    def _rows(self) -> Rows:
        return Rows(np.arange(len(self)), {"dep": self.dep, "gov": self.gov, **self.bound})

    def _knows(self, atom: Atom) -> bool:
        return not isinstance(atom, AnyOf) and all(node in self.bound or not is_bound(node) for node in atom.nodes)

    def _meets(self, expression: Expression) -> Mask:
        mask = np.ones(len(self), bool)
        for atom in expression:
            if atom.regexes:  # slow for each distinct value, so only the rows that are left are tested
                mask[mask] = self.where(mask)._meets_atom(atom)
            else:
                mask &= self._meets_atom(atom)
        return mask

    def _meets_atom(self, atom: Atom) -> Mask:
        if isinstance(atom, RequestAtom):
            if atom.request not in (derived := self.treebank.derived):
                derived[atom.request] = Search(atom.request, self.treebank).words()
            return derived[atom.request][self.dep] != atom.negated
        if atom.other:
            pairs = self.compared(atom)
            return pairs.present() & (pairs.equal() != atom.negated)
        if atom.second_node:
            return self._position(atom.node, atom.second_node).among(atom.values) != atom.negated
        if atom.node not in GROUP_NODES:
            return holds(self.treebank, atom, self.column(atom.node, atom.attribute)) != atom.negated
        head = self.treebank.head
        fits = holds(self.treebank, atom, self.treebank.column(atom.attribute))
        governors = head.take(np.flatnonzero(fits))
        if atom.node == "siblings":
            children = np.bincount(governors[governors >= 0], minlength=len(head) + 1)  # the spare 0 is for roots
            return (children.take(self.gov) > fits.take(self.dep)) != atom.negated
        has_child = np.zeros(len(head) + 1, bool)  # the spare one is a root's governor
        has_child[governors] = True
        return has_child.take(self.dep) != atom.negated

    def _position(self, node: str, other: str) -> Column:
        words, others = self.words(node), self.words(other)
        codes = (1 + (words > others)) * ((words >= 0) & (others >= 0) & (words != others))
        return Column(codes, ("", f"before_{other}", f"after_{other}"))


def _dependencies(treebank: Treebank, rows: Rows) -> Dependencies:
    bound = {node: words for node, words in rows.at.items() if is_bound(node)}
    return Dependencies(treebank, rows.at["dep"], rows.at["gov"], bound)


def _nearest(rows: Rows) -> Rows:
    """For each origin, the row whose bound words are nearest to the dependent."""
    distance = np.sum([np.abs(words - rows.at["dep"]) for words in rows.at.values()], axis=0)
    order = np.lexsort((distance, rows.origin))
    return rows.take(order[np.diff(rows.origin[order], prepend=-1) > 0])


def _steps(treebank: Treebank, expression: Expression, known: Sequence[str]) -> list[Step]:
    """The matcher's steps, for rows in which the nodes that are `known` are bound.

    Brackets and absences are judged last, when the words that they may speak of are known.
    """

    def absence(node: str) -> str | None:
        return next((each for each in absences(node) if each not in known), None)

    def present(atom: Atom) -> list[str]:
        nodes = (step for leaf in leaves((atom,)) for node in leaf.nodes if is_bound(node) for step in lineage(node))
        return list(dict.fromkeys(node for node in nodes if not absence(node)))

    brackets = [atom for atom in expression if isinstance(atom, AnyOf)]
    by_absence: dict[str, list[Atom]] = {"": []}
    for atom in expression:
        if atom not in brackets:
            by_absence.setdefault(next(filter(None, map(absence, atom.nodes)), ""), []).append(atom)
    atoms = by_absence.pop("")
    # A node that only one bracket names is that bracket's own.
    mentions = Counter(node for atom in expression for node in present(atom) * (1 if atom in brackets else 2))
    bound, choices = list(known), []
    for node in (node for node, count in mentions.items() if count > 1 and node not in known):
        choices.append(_choice(treebank, node, atoms, bound))
        bound.append(node)

    def test(atom: Atom) -> Test:
        return Test(list(filter(is_bound, atom.nodes)), lambda rows: _dependencies(treebank, rows)._meets_atom(atom))

    def any_of(ways: list[list[Step]], negated: bool) -> Test:
        return Test(bound, lambda rows: np.logical_or.reduce([solvable(rows, way) for way in ways]) != negated)

    chosen = [(choice.node,) for choice in choices]
    tests = [test(atom) for atom in atoms if atom.nodes not in chosen]
    for node, below in by_absence.items():
        rest = tuple(atom for atom in below if atom.nodes != (node,))
        tests.append(any_of([[_choice(treebank, node, below, bound), *_steps(treebank, rest, [*bound, node])]], True))
    tests += [any_of([_steps(treebank, way, bound) for way in each.alternatives], each.negated) for each in brackets]
    return in_order(choices, tests, known)


def _choice(treebank: Treebank, node: str, atoms: Sequence[Atom], bound: Sequence[str]) -> Choice:
    """Binds a node to each word that has its place, meets the atoms about it alone, and is no other node."""
    size, kind = len(treebank.head), node.rpartition(".")[2]
    fits = np.ones(size, bool)
    for atom in atoms:
        if atom.nodes == (node,):
            fits &= holds(treebank, atom, treebank.column(atom.attribute)) != atom.negated
    starts, ends = treebank.head, np.arange(size)
    if "ancestor" in kind or "descendant" in kind:
        starts, ends = np.divmod(treebank.paths, size)[:: -1 if "ancestor" in kind else 1]
    return Choice(node, parent_of(node), Links(starts, ends, size, fits[ends]), ("dep", *bound))


def agreement_feature(atom: Atom) -> str | None:
    """F, if the atom asks two words to have the same value of a feature, as `dep.F=gov.F` does."""
    if atom.other is None or atom.negated or atom.attribute in WORD_ATTRIBUTES or META in atom.nodes:
        return None
    feature = feature_of(atom.attribute)
    return feature if feature_of(atom.other[1]) == feature and atom.other[0] != atom.node else None


def holds(treebank: Treebank, atom: Atom, column: Column) -> Mask:
    """Where the column has one of the atom's values, whether or not the atom is negated."""
    if atom.limit:
        return OPERATORS[atom.limit[0]](column.numbers(), atom.limit[1])
    if not (atom.values or atom.regexes):
        return column.present()
    is_file = (atom.node, atom.attribute) == (META, "file")
    is_list = atom.node != META and feature_of(atom.attribute) in ("role", "place", *treebank.features)
    is_graph = atom.node != META and atom.attribute == "deps"
    if not (atom.regexes or is_file or is_list or is_graph):
        return column.among(atom.values)
    regexes = [BoundedRegex(regex) for regex in atom.regexes]

    def fits(value: str) -> bool:
        readings = (value, os.path.basename(value)) if is_file else (value, *value.split(",")) if is_list else (value,)
        if is_graph:  # `2:conj:and|4:obj` has each of its edges, and each one's relation
            readings = (value, *value.split("|"), *(edge.partition(":")[2] for edge in value.split("|")))
        return any(each in atom.values or any(regex.fullmatch(each) for regex in regexes) for each in readings)

    return column.satisfying(fits)


def layer_of(relation: str, layers: list[str]) -> str:
    """The layer on which a governor describes a dependent with this relation."""
    main, *subtypes = relation_parts(relation)
    named = [subtype for subtype in subtypes if subtype in layers]
    return named[0] if named else "psor" if "poss" in subtypes else _LAYER_OF_RELATION.get(main, "")
