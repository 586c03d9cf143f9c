"""A target such as `agreement` meets a treebank and becomes questions, each with a scope and an outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from nfc_cli.core.grammar.dependencies import Dependencies, agreement_feature
from nfc_cli.core.grammar.expressions import Atom, Expression, expression_text, parse_expression
from nfc_cli.core.grammar.statistics import MIN_CASES
from nfc_cli.core.grammar.targets import ROLES, Role, Target
from nfc_cli.core.grammar.treebank import Treebank, without_layer

MIN_INSTANCES = 50
NOMINALS = ("NOUN", "PROPN", "PRON")
AGREEMENT_FEATURES = ("Number", "Gender", "Person", "Case", "NounClass", "Animacy", "Definite")
# Notes on the text or on its annotation, which say nothing of agreement.
_BOOKKEEPING = ("Abbr", "ExtPos", "Foreign", "NumForm", "Shared", "Style", "Typo")
_FOLLOWS = (Atom("gov", "position", ("before_dep",)),)


@dataclass(frozen=True, slots=True)
class Question:
    """Within `scope`, when does `outcome` hold? `target` asks the same of another treebank."""

    target: Target
    scope: Expression
    outcome: Expression
    dependent: str = "dependent"
    governor: str = "governor"

    @property
    def name(self) -> str:
        return expression_text(self.target.expression) or f"{self.target.kind}:{self.target.argument}"

    @property
    def feature(self) -> str | None:
        """The feature, if this is a question of agreement."""
        return agreement_feature(self.outcome[0]) if len(self.outcome) == 1 else None

    @property
    def is_order(self) -> bool:
        return [(atom.node, atom.attribute, atom.negated) for atom in self.outcome] == [("gov", "position", False)]

    def instances(self, dependencies: Dependencies) -> Dependencies:
        """Those in scope, less any that lack a value which the outcome compares."""
        inside = dependencies.matches(self.scope)
        for atom in self.outcome:
            if atom.other:
                inside &= dependencies.compared(atom).present()
        return dependencies.where(inside)


def questions(target: Target, scope: Expression, dependencies: Dependencies) -> Iterator[Question]:
    """A bare `agreement` or `case` asks only what has enough instances, or else the one question that has most."""
    if target.kind == "all":
        for part in (Target("order"), Target("agreement"), Target("case")):
            yield from questions(part, scope, dependencies)
        return
    if target.argument or target.expression:
        arguments = [target.argument]
    elif target.kind == "order":
        arguments = list(ROLES)
    elif target.kind == "agreement":
        arguments = _agreement_features(dependencies.where(dependencies.matches(scope)))
    else:
        nominals = dependencies.where(dependencies.matches((*scope, Atom("dep", "upos", NOMINALS))))
        cases = nominals.column("dep", "Case").counts().most_common()
        arguments = [case for case, count in cases if count >= MIN_CASES] or [cases[0][0] if cases else "Nom"]
    for argument in arguments:
        yield question(Target(target.kind, argument, target.expression), scope, dependencies.treebank)


def question(target: Target, scope: Expression, treebank: Treebank) -> Question:
    if target.kind == "agreement":
        return Question(target, scope, (_agrees(target.argument),))
    if target.kind == "case":
        carries_case = (Atom("dep", "upos", NOMINALS), Atom("dep", "Case"))
        return Question(target, carries_case + scope, (Atom("dep", "Case", (target.argument,)),), "nominal")
    if target.kind == "order":
        role = ROLES[target.argument][treebank.scheme]
        return Question(target, _role_scope(role, treebank) + scope, _FOLLOWS, role.dependent, role.governor)
    return Question(target, scope, target.expression)


def _agrees(feature: str) -> Atom:
    return Atom("dep", feature, other=("gov", feature))


def _agreement_features(dependencies: Dependencies) -> list[str]:
    """The usual features of agreement, then the others by their number of instances."""
    features = sorted(set(map(without_layer, dependencies.treebank.features)) - set(_BOOKKEEPING))
    sizes = {feature: int(dependencies.compared(_agrees(feature)).present().sum()) for feature in features}
    usual = [feature for feature in AGREEMENT_FEATURES if feature in sizes]
    ranked = usual + sorted((feature for feature in sizes if feature not in usual), key=lambda name: -sizes[name])
    enough = [feature for feature in ranked if sizes[feature] >= MIN_INSTANCES]
    return enough or [max(ranked, key=sizes.__getitem__, default=AGREEMENT_FEATURES[0])]


def _role_scope(role: Role, treebank: Treebank) -> Expression:
    """Spells out the subtypes that the treebank has, so that the scope can be read and reused."""
    relation, *conditions = parse_expression(role.scope)
    prefixes = tuple(f"{name}:" for name in relation.values)
    known = treebank.column(relation.attribute).counts().most_common()
    found = tuple(name for name, _ in known if f"{name}:".startswith(prefixes))
    return (replace(relation, values=found or relation.values), *conditions)
