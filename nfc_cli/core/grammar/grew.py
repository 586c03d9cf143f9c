"""A Grew-match request that finds the cases of a pattern. G is the governor and D the dependent."""

import re

from nfc_cli.core.grammar.dependencies import NON_GOVERNORS
from nfc_cli.core.grammar.expressions import Atom, Expression
from nfc_cli.core.grammar.inquiry import Inquiry
from nfc_cli.core.grammar.treebank import OWN_LAYERS, Treebank, relation_parts

_NAMES = {"dep": "D", "gov": "G", "grandparent": "P", "siblings": "S", "grandchildren": "C"}
_HEADS = {"dep": "G", "gov": "P", "grandparent": "Q", "siblings": "G", "grandchildren": "D"}
_RELATIONS = ("rel_synt", "rel_deep")


def grew_request(inquiry: Inquiry, pattern: Expression) -> str:
    treebank, expression = inquiry.treebank, inquiry.question.scope + pattern
    edges = [atom for atom in expression if atom.node == "dep" and atom.attribute in _RELATIONS and not atom.other]
    labels = [set(_labels(treebank, atom)) for atom in edges if not atom.negated]
    allowed = set.intersection(*labels) if labels else None
    # Grew hangs the root on a node of its own, which has no part of speech.
    clauses = [f"pattern {{ {_edge('G', 'D', allowed)}; G[upos] }}"]
    for atom in inquiry.question.outcome:
        for node, attribute in ((atom.node, atom.attribute), atom.other) if atom.other else ():
            clauses.append(_clause(treebank, Atom(node, attribute), tuple(inquiry.layers) if node == "gov" else ()))
    clauses += [_clause(treebank, atom) for atom in expression if atom not in edges or atom.negated]
    if unreal := {name for name in treebank.relations.values if relation_parts(name)[0] in NON_GOVERNORS}:
        clauses.append(f"without {{ {_edge('P', 'G', unreal)} }}")
    # Comments go last, since they run to the end of the line.
    return " ".join(sorted(dict.fromkeys(clauses), key=lambda clause: clause.startswith("%")))


def _clause(treebank: Treebank, atom: Atom, layered: tuple[str, ...] = ()) -> str:
    name, head = _NAMES[atom.node], _HEADS[atom.node]
    if atom.attribute == "length" or (atom.other and {atom.attribute, atom.other[1]} & {*_RELATIONS, "length"}):
        return f"% not expressed: {atom}"
    nodes = {atom.node, atom.other[0] if atom.other else atom.node}
    parts = ["P -> G; P[upos]"] if "grandparent" in nodes else []
    if atom.other:
        other = f"{_NAMES[atom.other[0]]}.{_feature(atom.other[1])}"
        parts.append(f"{name}.{_feature(atom.attribute)} {'<>' if atom.negated else '='} {other}")
        return f"with {{ {'; '.join(parts)} }}"
    if atom.attribute == "position":
        below = "D" if atom.node == "gov" else "G"
        parts.append(f"{name} {'<<' if atom.values[0].startswith('before') else '>>'} {below}")
    elif atom.attribute in _RELATIONS:
        parts.append(_edge(head, name, set(_labels(treebank, atom))))
    else:
        if atom.node in ("siblings", "grandchildren"):
            parts.append(_edge(head, name, None))
        parts.append(name + _feature_structures(treebank, atom, layered))
    return f"{'without' if atom.negated else 'with'} {{ {'; '.join(parts)} }}"


def _labels(treebank: Treebank, atom: Atom) -> list[str]:
    """The whole relations that the atom stands for: Grew compares labels exactly."""
    known = list(treebank.relations.counts())
    if atom.attribute == "rel_deep":
        return list(atom.values) or [name for name in known if "@" in name]
    return [name for name in known if not atom.values or name.partition("@")[0] in atom.values] or list(atom.values)


def _edge(governor: str, dependent: str, labels: set[str] | None) -> str:
    return f"{governor} -[{'|'.join(sorted(labels))}]-> {dependent}" if labels else f"{governor} -> {dependent}"


def _feature_structures(treebank: Treebank, atom: Atom, layered: tuple[str, ...]) -> str:
    """`[Gender=Fem]|[Gender__lex=Fem]`: the value may stand on the word's own layers, or on the `layered` names."""
    attribute = "upos" if atom.attribute == "in_upos" else atom.attribute
    own = [f"{attribute}[{layer}]" for layer in treebank.layers(attribute) if layer in OWN_LAYERS]
    values = "=" + "|".join(map(_value, atom.values)) if atom.values else ""
    return "|".join(f"[{_feature(name)}{values}]" for name in (attribute, *own, *layered))


def _feature(attribute: str) -> str:
    return attribute.replace("[", "__").replace("]", "")


def _value(value: str) -> str:
    if re.fullmatch("[A-Z][A-Za-z0-9]*", value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
