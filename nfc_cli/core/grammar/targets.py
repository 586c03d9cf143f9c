"""What can be asked: agreement, order, case, all of them, or an expression."""

import re
from dataclasses import dataclass
from typing import Literal

from nfc_cli.core.grammar.expressions import Expression, ExpressionError, parse_expression

_OF_NOUN = "gov.upos=NOUN|PROPN"


@dataclass(frozen=True, slots=True)
class Role:
    """The dependencies of a role, and what their two words are called. A relation stands for its subtypes too."""

    scope: str
    dependent: str
    governor: str = "noun"


ROLES = {
    "subject": {
        "UD": Role("dep.rel_synt=nsubj|csubj", "subject", "predicate"),
        "SUD": Role("dep.rel_synt=subj", "subject", "verb"),
    },
    "object": {
        "UD": Role("dep.rel_synt=obj", "object", "verb"),
        "SUD": Role("dep.rel_synt=comp:obj & gov.upos=VERB", "object", "verb"),
    },
    "adjective": {
        "UD": Role("dep.rel_synt=amod", "adjective"),
        "SUD": Role(f"dep.rel_synt=mod & dep.upos=ADJ & {_OF_NOUN}", "adjective"),
    },
    "adposition": {
        "UD": Role("dep.rel_synt=case & dep.upos=ADP", "adposition"),
        "SUD": Role("dep.rel_synt=comp & gov.upos=ADP", "complement", "adposition"),
    },
    "numeral": {
        "UD": Role("dep.rel_synt=nummod", "numeral"),
        "SUD": Role(f"dep.rel_synt=det|mod & dep.upos=NUM & {_OF_NOUN}", "numeral"),
    },
    "genitive": {
        "UD": Role(f"dep.rel_synt=nmod & {_OF_NOUN}", "nominal modifier"),
        "SUD": Role(f"dep.rel_synt=udep|mod & dep.upos=ADP|PART|NOUN|PROPN|PRON & {_OF_NOUN}", "nominal modifier"),
    },
    "relative_clause": {
        "UD": Role("dep.rel_synt=acl:relcl", "relative clause"),
        "SUD": Role("dep.rel_deep=mod@relcl", "relative clause"),
    },
}


@dataclass(frozen=True, slots=True)
class Target:
    """What the user asked for, before it meets a treebank. `argument` is a feature, a role, a case or nothing."""

    kind: Literal["all", "agreement", "order", "case", "expression"]
    argument: str = ""
    expression: Expression = ()


def parse_target(text: str) -> Target:
    if "=" in text:
        return Target("expression", expression=parse_expression(text))
    kind, _, argument = (part.strip() for part in text.partition(":"))
    match kind.lower():
        case "all" if not argument:
            return Target("all")
        case "agreement":
            return Target("agreement", argument[:1].upper() + argument[1:])
        case "case":
            return Target("case", argument[:1].upper() + argument[1:])
        case "order":
            role = re.sub("^rel(ative|cl)$", "relative_clause", re.sub("[- ]", "_", argument.lower()))
            if role and role not in ROLES:
                raise ExpressionError(f"{argument!r} is not a role; use one of {', '.join(ROLES)}")
            return Target("order", role)
    forms = "agreement[:FEATURE], order[:ROLE], case[:VALUE], all, or an expression such as dep.Case=Acc"
    raise ExpressionError(f"{text!r} is not a target; use {forms}")
