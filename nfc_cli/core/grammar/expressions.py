"""The language of scopes, targets and patterns: atoms such as `dep.upos=ADJ`, joined by `&`."""

import re
from dataclasses import dataclass

from nfc_cli.core.errors import NfcError

WORD_NODES = ("dep", "gov", "grandparent")
NODES = ("dep", "gov", "siblings", "grandchildren", "grandparent")
WORD_ATTRIBUTES = ("rel_synt", "upos", "in_upos", "rel_deep", "lemma", "form", "length", "position")
POSITIONS = {"gov": ("before_dep", "after_dep"), "grandparent": ("before_gov", "after_gov")}
MAX_EXPRESSION_LENGTH = 5_000

_ALIASES = {"rels_synt": "rel_synt", "rels_deep": "rel_deep", "deprel": "rel_synt", "rel": "rel_synt"}
_ATTRIBUTE = r"[^\s=!&|\"]+"
_VALUE = re.compile(r'"(?:[^"]|"")+"|[^\s=&|"]+')
_ATOM = re.compile(
    rf"\s*(\w+)\.({_ATTRIBUTE})\s*(!?=)\s*((?:{_VALUE.pattern})(?:\s*\|\s*(?:{_VALUE.pattern}))*)\s*(&|\Z)"
)
_REFERENCE = re.compile(rf"({'|'.join(NODES)})\.({_ATTRIBUTE})")
_FORM = "write atoms such as dep.upos=ADJ, dep.upos!=NOUN|PRON or dep.Number=gov.Number, and join them with &"


class ExpressionError(NfcError):
    """A scope, target or pattern is not well formed."""


@dataclass(frozen=True, slots=True)
class Atom:
    """`node.attribute` is one of `values`, or equals that of `other`; with neither, it has any value."""

    node: str
    attribute: str
    values: tuple[str, ...] = ()
    negated: bool = False
    other: tuple[str, str] | None = None

    def __str__(self) -> str:
        right = ".".join(self.other) if self.other else "|".join(map(_quoted, self.values)) or "*"
        return f"{self.node}.{self.attribute}{'!=' if self.negated else '='}{right}"


Expression = tuple[Atom, ...]


def expression_text(expression: Expression) -> str:
    return " & ".join(map(str, expression))


def parse_expression(text: str) -> Expression:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(f"the expression is longer than {MAX_EXPRESSION_LENGTH:,} characters; shorten it")
    atoms, start = [], 0
    while match := _ATOM.match(text, start):
        try:
            atoms.append(_atom(match[1], match[2], match[3] == "!=", match[4]))
        except ValueError as problem:
            raise ExpressionError(f"at character {match.start(1) + 1} of {text!r}: {problem}") from None
        if not match[5]:
            return tuple(atoms)
        start = match.end()
    raise ExpressionError(f"cannot read {text!r} from character {start + 1}; {_FORM}")


def _atom(node: str, attribute: str, negated: bool, right: str) -> Atom:
    if node not in NODES:
        raise ValueError(f"{node!r} is not a node; use {', '.join(NODES)}")
    attribute = _ALIASES.get(attribute, attribute)
    values = tuple(value[1:-1].replace('""', '"') if value[0] == '"' else value for value in _VALUE.findall(right))
    if attribute == "position":
        return _position(node, values, negated)
    if reference := _REFERENCE.fullmatch(right):
        if not {node, reference[1]} <= set(WORD_NODES) or reference[2] == "position":
            raise ValueError(f"only attributes of {', '.join(WORD_NODES)} can be compared")
        return Atom(node, attribute, (), negated, (reference[1], _ALIASES.get(reference[2], reference[2])))
    return Atom(node, attribute, () if right == "*" else values, negated)


def _position(node: str, values: tuple[str, ...], negated: bool) -> Atom:
    if node == "dep" and values in (("before_gov",), ("after_gov",)):
        node, values = "gov", ("after_dep" if values == ("before_gov",) else "before_dep",)
    if len(values) != 1 or values[0] not in POSITIONS.get(node, ()):
        choices = (f"{name}.position={value}" for name, options in POSITIONS.items() for value in options)
        raise ValueError(f"a position is one of {', '.join(choices)}")
    return Atom(node, "position", values, negated)


def _quoted(value: str) -> str:
    if re.search(r'[\s=&|"]', value) or value == "*" or _REFERENCE.fullmatch(value):
        return '"' + value.replace('"', '""') + '"'
    return value
