"""A Grew request that finds the same cases as an expression. G is the governor and D the dependent.

Grew reads a file as it stands, so a request spells out what nfc takes for granted: own layers, lists of values,
`Unknown`, the layer that describes a dependent, and basic edges only. What it cannot say goes in a closing comment.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

from nfc_cli.core.treebank.dependencies import NON_GOVERNORS, agreement_feature, holds, layer_of
from nfc_cli.core.treebank.expressions import STRUCTURE_ATTRIBUTES, Atom, Expression, feature_of
from nfc_cli.core.treebank.grew.notation import (
    IDENTIFIER,
    Inexpressible,
    block,
    choices,
    edge_clause,
    either,
    grew_key,
    name_above,
    node_name,
    regex_or_choices,
)
from nfc_cli.core.treebank.nodes import GROUP_NODES, META, NEIGHBOURS, absences, group_of, is_bound, lineage, parent_of
from nfc_cli.core.treebank.roles import ROLES
from nfc_cli.core.treebank.schemes import current_name, relation_parts
from nfc_cli.core.treebank.treebank import LENGTH_BANDS, MISC_PREFIX, OWN_LAYERS, Treebank

_RELATIONS = ("rel_synt", "rel_deep")
_MOST_COMPARED_VALUES = 30


def grew_request(
    treebank: Treebank, expression: Expression, outcome: Expression, roots: bool, doubts: Sequence[str] = ()
) -> str:
    """The dependencies that match and have the values which `outcome` compares. `doubts` go in the closing comment."""
    request = _RequestWriter(treebank, expression, outcome, roots)
    request.doubts += doubts
    return request.text()


def grew_search(treebank: Treebank, expression: Expression) -> str:
    """Every word that matches, as `nfc deps grep` finds them."""
    return _RequestWriter(treebank, expression, (), roots=True, every_word=True).text()


class _RequestWriter:
    """Writes one request. Where the `outcome` compares two words, the request only asks that both have a value."""

    def __init__(
        self, treebank: Treebank, expression: Expression, outcome: Expression, roots: bool, every_word: bool = False
    ) -> None:
        self.treebank, self.roots, self.every_word = treebank, roots, every_word
        atoms = [part for atom in expression for part in self._without_role(atom)]
        atoms += [atom for atom in outcome if atom.other and _is_inexpressible(atom)]
        self.doubts = [f"{atom} is left out" for atom in atoms if _is_inexpressible(atom)]
        # Without one of its atoms, an absence would rule out too much.
        partial = {_absence(atom) for atom in atoms if _is_inexpressible(atom)} - {None}
        self.expression = tuple(atom for atom in atoms if not _is_inexpressible(atom) and _absence(atom) not in partial)
        self.compared = [atom for atom in outcome if atom.other and not _is_inexpressible(atom)]
        # Grew hangs the root on a node of its own, which has a form and nothing else.
        self.is_word = "[upos]" if treebank.column("upos").present().all() else '[form<>"__0__"]'
        present = [atom for atom in (*self.expression, *self.compared) if not _absence(atom)]
        bound = [step for atom in (*self.expression, *self.compared) for node in atom.nodes for step in _steps(node)]
        self.matched = ["dep", "gov", *dict.fromkeys(step for step in bound if not absences(step))]
        if any(atom.other and "grandparent" in atom.nodes for atom in present):
            self.matched.append("grandparent")

    def text(self) -> str:
        own_edge = [atom for atom in self.expression if _is_own_edge(atom)]
        self.labels = set(filter(None, self.treebank.relations.values))
        for atom in own_edge:
            self.labels &= self._labels(atom)
        narrowed = bool(own_edge and self.labels)
        pattern = [
            edge_clause("G", "D", self.labels if narrowed else None),
            *([] if self.roots else [f"G{self.is_word}"]),
        ]
        blocks = [block("pattern", [*pattern, *(part for node in self.matched[2:] for part in self._attached(node))])]
        if any(map(is_bound, self.matched)):
            self.doubts.append("a word is found once for each choice of its other words")
        groups: dict[object, list[Atom]] = {}
        for atom in self.expression:
            if not (narrowed and atom in own_edge):
                groups.setdefault(_absence(atom) or atom, []).append(atom)
        for atom in self.compared:
            blocks += self._or_doubt([atom], self._both_have_values(atom))
        for atoms in groups.values():
            blocks += self._or_doubt(atoms, self._absent(atoms) if _absence(atoms[0]) else self._blocks(atoms[0]))
        unreal = {name for name in self.treebank.relations.values if relation_parts(name)[0] in NON_GOVERNORS}
        if unreal and not self.every_word:
            blocks.append(block("without", [edge_clause("P", "G", unreal)]))
        comment = [f"% approximate: {'; '.join(dict.fromkeys(self.doubts))}"] if self.doubts else []
        return " ".join([*dict.fromkeys(blocks), *comment])

    def _or_doubt(self, atoms: list[Atom], blocks: Iterator[str]) -> list[str]:
        try:
            return list(blocks)
        except Inexpressible:
            self.doubts.append(f"{' & '.join(map(str, atoms))} is left out")
            return []

    def _without_role(self, atom: Atom) -> Expression:
        is_plain = (atom.node, atom.attribute, atom.negated, len(atom.values)) == ("dep", "role", False, 1)
        if is_plain and not atom.regexes and atom.values[0] in ROLES and len(self.treebank.schemes.present) == 1:
            return ROLES[atom.values[0]].reading(self.treebank).scope
        return (atom,)

    def _blocks(self, atom: Atom) -> Iterator[str]:
        if META in atom.nodes:
            yield self._comment(atom)
        elif atom.other:
            yield from self._comparison(atom)
        else:
            if atom.node in GROUP_NODES and any(is_bound(n) and group_of(n) == atom.node for n in self.matched):
                self.doubts.append(f"{atom} must be met by a word of its own")
            clauses = [part for node in atom.nodes if node not in self.matched for part in self._attached(node)]
            yield block("without" if atom.negated else "with", [*clauses, *self._clauses(atom)])

    def _absent(self, atoms: list[Atom]) -> Iterator[str]:
        nodes = dict.fromkeys(step for atom in atoms for node in atom.nodes for step in _steps(node) or [node])
        read = [(atom.node, atom.attribute) for atom in atoms if not atom.second_node]
        if any(atom.regexes and read.count((atom.node, atom.attribute)) > 1 for atom in atoms):
            raise Inexpressible  # Grew refuses a second constraint on a feature that has a regular expression
        if any(len(absences(node)) > 1 or node in (META, "grandparent") for node in nodes):
            raise Inexpressible
        clauses = [part for node in nodes if node not in self.matched for part in self._attached(node)]
        for atom in atoms:
            if atom.other:
                clauses.append(self._plain_comparison(atom))
            else:
                clauses += self._opposite(atom) if atom.negated else self._clauses(atom)
        yield block("without", clauses)

    def _attached(self, node: str) -> list[str]:
        if node == "grandparent":
            return [edge_clause("P", "G", None), f"P{self.is_word}"]
        if node in NEIGHBOURS:
            name, word = node_name(node), node_name(node[:3])
            clauses = [f"{name} < {word}" if node.endswith("prev") else f"{word} < {name}", name + self.is_word]
            return [*clauses, *self._among_words(), *[f"G{self.is_word}"] * (word == "G")]
        needs_governor = self.roots and parent_of(node) == "gov"
        return [edge_clause(name_above(node), node_name(node), None), *([f"G{self.is_word}"] if needs_governor else [])]

    def _among_words(self) -> list[str]:
        """Record a doubt if the treebank has empty nodes, which Grew counts as words. This adds no clause."""
        if any(sentence.empty_nodes for sentence in self.treebank.sentences):
            self.doubts.append("Grew counts empty nodes among the words")
        return []

    def _clauses(self, atom: Atom) -> list[str]:
        """What the atom says if it is not negated."""
        name = node_name(atom.node)
        governed = [f"G{self.is_word}"] if self.roots and "gov" in atom.nodes else []
        if atom.second_node:
            return [
                *governed,
                f"{name} {'<<' if atom.values[0].startswith('before') else '>>'} {node_name(atom.second_node)}",
            ]
        if atom.attribute in _RELATIONS:
            return [edge_clause(name_above(atom.node), name, self._labels(atom) or {*atom.values} or {"_"})]
        if (atom.node, atom.attribute) == ("dep", "distance") and (atom.limit or len(atom.values) == 1):
            sign, number = atom.limit or ("=", float(atom.values[0]) if atom.values[0].isdecimal() else 0.5)
            if number % 1 == 0 and not atom.regexes:
                return [f"G{self.is_word}", f"length(G,D) {sign} {number:.0f}", *self._among_words()]
        if atom.attribute == "length":
            return [*governed, *self._length(atom)]
        sources = self._sources(atom.attribute)
        if atom.regexes and atom.attribute not in self.treebank.features:
            known = self.treebank.column(atom.attribute).values
            right = regex_or_choices(atom.values, atom.regexes, self._known(atom), known)
            return [*governed, f"{name}[{self._name(sources[0])}={right}]"]
        values = {*atom.values, *self._known(atom)} if atom.attribute in self.treebank.features else set(atom.values)
        if atom.regexes and not values:
            raise Inexpressible
        structure = name + self._has(sources, values if atom.values or atom.regexes else None)
        return [*governed, structure] if atom.attribute == "form" else [structure]

    def _opposite(self, atom: Atom) -> list[str]:
        """A negated atom as clauses, since blocks cannot nest."""
        name = node_name(atom.node)
        if atom.second_node and "gov" not in atom.nodes:
            return [f"{name} {'>>' if atom.values[0].startswith('before') else '<<'} {node_name(atom.second_node)}"]
        if atom.attribute in _RELATIONS:
            others = set(filter(None, self.treebank.relations.values)) - self._labels(atom)
            return [edge_clause(name_above(atom.node), name, others or {"_"})]
        sources = self._sources(atom.attribute)
        others = set(self.treebank.column(atom.attribute).values) - self._known(atom) - {""}
        if atom.second_node or len(others) > _MOST_COMPARED_VALUES:
            raise Inexpressible
        return [name + "|".join([self._lacks(sources), *([self._has(sources, others)] if others else [])])]

    def _length(self, atom: Atom) -> list[str]:
        if len(atom.values) != 1 or atom.values[0] not in LENGTH_BANDS or atom.regexes:
            raise Inexpressible
        self.doubts.append("proj_size counts punctuation, and length does not")
        least, size = LENGTH_BANDS[atom.values[0]], f"proj_size({node_name(atom.node)})"
        next_band = [f"{size} < {start}" for start in LENGTH_BANDS.values() if start > least][:1]
        return [f"{size} >= {least}", *next_band]

    def _comment(self, atom: Atom) -> str:
        everywhere = self.treebank.comment(atom.attribute).present()
        stated = [atom.attribute in sentence.comments for sentence in self.treebank.sentences]
        is_plain = atom.values and not atom.regexes and IDENTIFIER.fullmatch(atom.attribute)
        if not is_plain or "*" in atom.values or everywhere.tolist() != stated or (atom.negated and not all(stated)):
            raise Inexpressible
        return block("global", [f"{atom.attribute} {'<>' if atom.negated else '='} {choices(atom.values)}"])

    def _both_have_values(self, atom: Atom) -> Iterator[str]:
        assert atom.other
        if META in atom.nodes or _absence(atom):
            raise Inexpressible
        for node, attribute in ((atom.node, atom.attribute), atom.other):
            ways = self._ways(atom, node, attribute)
            for edge, sources in ways:
                if len(ways) > 1:
                    yield block("without", [*edge, node_name(node) + self._lacks(sources)])
                else:
                    yield block("with", [node_name(node) + self._has(sources, None)])

    def _comparison(self, atom: Atom) -> Iterator[str]:
        """Blocks that require a value of both words, and exclude each pair of values that makes the atom false."""
        assert atom.other
        if self._is_plain(atom):
            governed = [f"G{self.is_word}"] if self.roots and "gov" in atom.nodes else []
            yield block("with", [*governed, self._plain_comparison(atom)])
            return
        yield from self._both_have_values(atom)
        (node, attribute), other = sorted([(atom.node, atom.attribute), atom.other], key=lambda side: side[0] == "gov")
        own = self._sources(attribute)
        for edge, sources in self._ways(atom, *other):
            theirs = self._values(sources)
            if len(theirs) > _MOST_COMPARED_VALUES:
                raise Inexpressible
            for value in sorted(self._values(own)):
                agreeing = {each for each in theirs if set(each.split(",")) & set(value.split(","))}
                if ruled_out := agreeing if atom.negated else theirs - agreeing:
                    pair = (
                        node_name(node) + self._has(own, {value}),
                        node_name(other[0]) + self._has(sources, ruled_out),
                    )
                    yield block("without", [*edge, *pair])

    def _is_plain(self, atom: Atom) -> bool:
        """Whether Grew's own comparison means the same."""
        assert atom.other
        for node, attribute in ((atom.node, atom.attribute), atom.other):
            sources = [source for _, way in self._ways(atom, node, attribute) for source in way]
            has_lists = attribute in self.treebank.features and any("," in value for value in self._values(sources))
            if len(sources) > 1 or has_lists or sources[0] in self.treebank.with_unknown:
                return False
        return True

    def _plain_comparison(self, atom: Atom) -> str:
        assert atom.other
        if not self._is_plain(atom):
            raise Inexpressible
        sides = (atom.node, atom.attribute), atom.other
        first, second = (f"{node_name(node)}.{self._name(self._sources(attribute)[0])}" for node, attribute in sides)
        return f"{first} {'<>' if atom.negated else '='} {second}"

    def _ways(self, atom: Atom, node: str, attribute: str) -> list[tuple[list[str], list[str]]]:
        """Where a compared word's value stands. A governor's depends on the relation, so each way has its edge."""
        sources = self._sources(attribute)
        indexed = node == "gov" and "dep" in atom.nodes and agreement_feature(replace(atom, negated=False))
        layers = [layer for layer in self.treebank.layers(attribute) if layer not in OWN_LAYERS] if indexed else []
        if {value.lower() for value in self.treebank.column("Case").values} & {*layers, *("gen",) * ("psor" in layers)}:
            self.doubts.append("a layer of the governor is chosen by the relation alone, not by case")
        by_layer: dict[str, set[str]] = {}
        for label in sorted(self.labels) if layers else ():
            layer = layer_of(current_name(label), layers)
            by_layer.setdefault(layer if layer in layers else "", set()).add(label)
        return [
            (
                [edge_clause("G", "D", labels)] if len(by_layer) > 1 else [],
                [f"{attribute}[{layer}]"] * bool(layer) + sources,
            )
            for layer, labels in by_layer.items()
        ] or [([], sources)]

    def _sources(self, attribute: str) -> list[str]:
        """The features that may hold an attribute's value. The first that has one gives it."""
        if (
            attribute
            in (*_RELATIONS, "length", "role", "position", "deps", "distance", "projective", *STRUCTURE_ATTRIBUTES)
            or feature_of(attribute) != attribute
        ):
            raise Inexpressible
        own = [f"{attribute}[{layer}]" for layer in self.treebank.layers(attribute) if layer in OWN_LAYERS]
        return ["upos" if attribute == "in_upos" else attribute, *own]

    def _name(self, source: str) -> str:
        """Grew's name for an attribute, which depends on the column that it stands in."""
        key = source.removeprefix(MISC_PREFIX)
        in_misc, in_feats = self.treebank.is_misc_key(key), key in self.treebank.feats_keys
        name = grew_key(key, key != source or (in_misc and not in_feats))
        # nfc joins a layered feature's two columns, and Grew those of a key that it does not know.
        is_apart = grew_key(key, True) != grew_key(key, False)
        if not IDENTIFIER.fullmatch(name) or (in_misc and in_feats and is_apart == ("[" in key and key == source)):
            raise Inexpressible
        return name

    def _values(self, sources: Sequence[str]) -> set[str]:
        return {value for source in sources for value in self.treebank.column(source).values if value}

    def _known(self, atom: Atom) -> set[str]:
        """The values in the treebank that meet the atom, such as `Dat,Gen` for `Gen`."""
        column = self.treebank.column(atom.attribute).distinct()
        return set(column[holds(self.treebank, atom, column)].strings())

    def _labels(self, atom: Atom) -> set[str]:
        """The whole relations that the atom stands for: Grew compares labels exactly."""
        known, labels = self._known(atom), self.treebank.relations.values
        return {label for label in labels if (label if atom.attribute == "rel_deep" else label.split("@")[0]) in known}

    def _has(self, sources: Sequence[str], values: Collection[str] | None) -> str:
        """`[Gender="Fem"]|[!Gender, Gender__lex="Fem"]`. With no `values`, any will do."""
        structures = []
        for place, source in enumerate(sources):
            if values is None:
                structures.append([self._name(source) + '<>"Unknown"' * (source in self.treebank.with_unknown)])
            else:
                last = f"{self._name(source)}={choices(values)}"
                structures += [[*earlier, last] for earlier in product(*map(self._valueless, sources[:place]))]
        return either(structures)

    def _lacks(self, sources: Sequence[str]) -> str:
        return either(list(product(*map(self._valueless, sources))))

    def _valueless(self, source: str) -> list[str]:
        return [
            f"!{self._name(source)}",
            *[f'{self._name(source)}="Unknown"'] * (source in self.treebank.with_unknown),
        ]


def _is_inexpressible(atom: Atom) -> bool:
    """Whether the atom is of a kind that is never translated into Grew."""
    if not atom.is_plain:
        return not (atom.limit and (atom.node, atom.attribute) == ("dep", "distance"))
    is_beside = any(node in NEIGHBOURS for node in atom.nodes)
    if is_beside and (atom.second_node or atom.attribute in _RELATIONS):
        return True
    return any(re.search("verb|ancestor|descendant", node) for node in atom.nodes)


def _is_own_edge(atom: Atom) -> bool:
    return atom.nodes == ("dep",) and atom.attribute in _RELATIONS and not atom.negated


def _absence(atom: Atom) -> str | None:
    """The outermost absent node that the atom is about."""
    return next((found[0] for node in atom.nodes if (found := absences(node))), None)


def _steps(node: str) -> list[str]:
    return lineage(node) if is_bound(node) else []
