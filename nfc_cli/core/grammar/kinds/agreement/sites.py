"""The pairs of words that may agree, and what agreement must reach in each."""

import math
from typing import NamedTuple

from nfc_cli.core.treebank.roles import NOMINAL, OF_NOUN, ROLES, Role


class Threshold(NamedTuple):
    """What agreement must reach to be stated. `differing` counts the cases that chance would have made differ.

    `overall` is the kappa that all cases need before conditions are sought, lest the search find agreement by luck.
    """

    kappa: float
    rate: float
    differing: float
    overall: float = -math.inf


USUAL, RARE = Threshold(0.6, 0.8, 5), Threshold(0.8, 0.9, 8, overall=0.6)


class Site(NamedTuple):
    """A pair of words that may agree. A match in the `inherent` feature is no agreement: the word has it anyway."""

    role: Role
    salience: float
    threshold: Threshold = USUAL
    inherent: str = ""


_SUD_NOMINAL = f"{NOMINAL} & dep.rel_deep!=subj@expl"
# An outer subject, as in "it is because you love them", belongs to a copula and not to the verb that it depends on.
_SUBJECT = f"{NOMINAL} & dep.rel!=nsubj:outer"
_FINITE = "VerbForm!=Part|Inf|Ger|Conv|Sup|Vnoun"
# A reflexive pronoun takes its person and number from the subject, and so seems to agree with the verb.
_OBJECT = f"{NOMINAL} & dep.Reflex!=Yes & gov.upos=VERB"
_ADVERB = "dep.upos=ADV|PART & gov.upos=VERB|ADJ"
_PARTICIPLE = f"dep.upos=VERB & dep.VerbForm=Part & {OF_NOUN}"
# Wherever there is a subject or an object it is `dep`, so that a condition can look at its own dependents.
SITES = {
    "determiner": Site(Role("determiner", "noun", OF_NOUN, OF_NOUN, "determiner"), 5),
    "demonstrative": Site(ROLES["demonstrative"], 4),
    "adjective": Site(Role("adjective", "noun", "dep.upos=ADJ", "dep.upos=ADJ", "adjective"), 5.5),
    "numeral": Site(ROLES["numeral"], 2.5, RARE, inherent="Number"),
    "attributive participle": Site(Role(
        "attributive participle", "noun",
        f"dep.rel=acl|amod & dep.rel!=acl:relcl & {_PARTICIPLE} & grandchildren.rel!=aux|cop|mark|nsubj",
        f"dep.rel=mod & dep.rel_deep!=mod@relcl & {_PARTICIPLE} & grandchildren.rel!=subj",
    ), 2),
    "possessor": Site(Role(
        "noun", "possessor",
        f"gov dep: dep.rel=nmod:poss & {NOMINAL}",
        f"gov dep: dep.rel_deep=udep@poss|mod@poss & {NOMINAL}", "genitive",
    ), 6.5, RARE),
    "genitive marker": Site(Role(
        "genitive adposition", "the noun that its phrase modifies",
        "dep grandparent: dep.rel=case & gov.rel=nmod & grandparent.upos=NOUN|PROPN",
        f"dep.rel=udep|mod & dep.upos=ADP & {OF_NOUN}",
    ), 6.5, RARE),
    "subject": Site(Role(
        "verb", "subject",
        f"gov dep: {_SUBJECT} & gov.upos=VERB|AUX & gov.{_FINITE}",
        f"gov dep: {NOMINAL} & gov.upos=VERB", "subject",
    ), 5.5),
    "auxiliary": Site(Role(
        "auxiliary or copula", "subject",
        f"sibling dep: {_SUBJECT} & sibling.rel=aux|cop & sibling.{_FINITE}",
        f"gov dep: {NOMINAL} & gov.upos=AUX & gov.{_FINITE}", "subject",
    ), 2.5),
    "predicate adjective": Site(Role(
        "predicate adjective", "subject",
        f"gov dep: {_SUBJECT} & gov.upos=ADJ",
        f"sibling dep: {_SUD_NOMINAL} & gov.upos=AUX & sibling.rel=comp:pred & sibling.upos=ADJ", "subject",
    ), 4.5),
    "participle": Site(Role(
        "participle", "subject",
        f"gov dep: {_SUBJECT} & gov.upos=VERB & gov.VerbForm=Part",
        f"sibling dep: {_SUD_NOMINAL} & sibling.rel=comp:aux & sibling.upos=VERB & sibling.VerbForm=Part", "subject",
    ), 4.5, inherent="Person"),
    "object": Site(Role("verb", "object", f"gov dep: {_OBJECT}", f"gov dep: {_OBJECT}", "object"), 8),
    "auxiliary and object": Site(Role(
        "auxiliary", "object",
        f"sibling dep: {_OBJECT} & sibling.rel=aux & sibling.{_FINITE}",
        f"grandparent dep: {_OBJECT} & gov.rel=comp:aux & grandparent.{_FINITE}", "object",
    ), 8, RARE),
    "indirect object": Site(Role(
        "verb", "indirect object", f"gov dep: dep.rel=iobj & {_OBJECT}", f"gov dep: dep.rel=comp:obl & {_OBJECT}"
    ), 6, RARE),
    "auxiliary and indirect object": Site(Role(
        "auxiliary", "indirect object",
        f"sibling dep: dep.rel=iobj & {_OBJECT} & sibling.rel=aux & sibling.{_FINITE}",
        f"grandparent dep: dep.rel=comp:obl & {_OBJECT} & gov.rel=comp:aux & grandparent.{_FINITE}",
    ), 6, RARE),
    "adverb": Site(Role("adverb", "head", f"dep.rel=advmod & {_ADVERB}", f"dep.rel=mod & {_ADVERB}"), 6, RARE),
}  # fmt: skip
IN_NOUN_PHRASE = list(SITES)[: list(SITES).index("subject")]
OWN_SCOPE = "scope"
DENIED = {"adjective": 4, "subject": 4.5, "object": 1.5}  # with the salience of the denial
