"""The fixed rules of Universal Dependencies, as its validator checks them, and which of them a treebank follows."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from nfc_cli.core.conllu.sentence import UPOS_TAGS, Word
from nfc_cli.core.trees.spans import first_crossing


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_RELATIONS = _set(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed "
    "flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp"
)
_UPOS_OF = {
    "advmod": _set("ADV ADJ CCONJ DET PART SYM"),
    "aux": _set("AUX"),
    "case": UPOS_TAGS - _set("PROPN ADJ PRON DET NUM AUX"),
    "cc": UPOS_TAGS - _set("NOUN PROPN ADJ PRON DET NUM VERB AUX INTJ"),
    "cop": _set("AUX PRON DET SYM"),
    "det": _set("DET PRON"),
    "expl": _set("PRON DET PART"),
    "fixed": UPOS_TAGS - _set("PROPN"),
    "goeswith": _set("X"),
    "mark": UPOS_TAGS - _set("NOUN PROPN ADJ PRON DET NUM AUX INTJ"),
    "nummod": _set("NUM NOUN SYM"),
    "punct": _set("PUNCT"),
}
_UNDER_A_FUNCTION_WORD = _set("goeswith fixed reparandum conj cc punct")
_CHILDREN_OF = {
    "aux": _UNDER_A_FUNCTION_WORD,
    "case": _UNDER_A_FUNCTION_WORD | _set("advmod obl"),
    "cc": _UNDER_A_FUNCTION_WORD - _set("cc"),
    "clf": _UNDER_A_FUNCTION_WORD | _set("advmod obl"),
    "cop": _UNDER_A_FUNCTION_WORD,
    "det": _UNDER_A_FUNCTION_WORD | _set("det case advmod obl clf flat compound discourse parataxis"),
    "fixed": _UNDER_A_FUNCTION_WORD - _set("cc fixed"),
    "goeswith": _set(""),
    "mark": _UNDER_A_FUNCTION_WORD | _set("advmod obl"),
    "punct": _set("punct"),
}
_UNDER_A_POSSESSIVE = _set("appos acl nmod")
_LEFT_TO_RIGHT = _set("appos conj fixed flat goeswith")
_WITH_RULES_OF_PLACE = _LEFT_TO_RIGHT | _set("csubj nsubj obj obl")
_NOMINALS = _set("NOUN PROPN PRON")
_NOMINAL_RELATIONS = _set("nsubj obj iobj obl vocative dislocated expl nmod")
_SIGNS_OF_A_CLAUSE = _set("cop nsubj csubj")
_MOST_BROKEN = 0.02  # a rule that is broken in more than this share of the places where it applies is waived


class Violation(NamedTuple):
    rule: str
    words: tuple[int, ...]  # counted from 0: the word that breaks the rule, then others whose change could mend it

    @property
    def concerns_tags(self) -> bool:
        """Whether other tags or features could mend it, and not only other heads and relations."""
        return not self.rule.endswith(("crossing", "direction", "twice"))


@dataclass(frozen=True, slots=True)
class Guidelines:
    """UD's rules as one treebank follows them."""

    waived: tuple[str, ...] = ()  # the rules that it breaks often
    auxiliaries: tuple[str, ...] = ()  # the lemmas of AUX; none if they are no closed class
    copulas: tuple[str, ...] = ()

    def lemmas_for(self, upos: str, relation: str) -> tuple[str, ...]:
        """The lemmas allowed for a word with this UPOS and relation. Empty if any lemma is allowed."""
        if self.copulas and universal(relation) == "cop":
            return self.copulas
        return self.auxiliaries if upos == "AUX" else ()

    def violations(self, words: Sequence[Word]) -> list[Violation]:
        found = [one for one in _violations(words) if one.rule not in self.waived]
        for index, word in enumerate(words):
            allowed = (word.upos == "AUX" or "cop" in word.relation) and self.lemmas_for(word.upos, word.relation)
            if allowed and word.lemma not in allowed and word.lemma != "_":
                found.append(Violation("lemma", (index,)))
        return found


def learn_guidelines(sentences: Sequence[Sequence[Word]]) -> Guidelines | None:
    """Find which of UD's rules a treebank follows. None if its scheme is not UD."""
    words = [word for sentence in sentences for word in sentence]
    relations = Counter(universal(word.relation) for word in words)
    foreign = sum(word.upos not in UPOS_TAGS or universal(word.relation) not in _RELATIONS for word in words)
    if not words or foreign > len(words) / 1000:
        return None
    chances = relations + Counter(word.upos for word in words) + Counter(subj=relations["nsubj"] + relations["csubj"])
    broken = Counter(one.rule for sentence in sentences for one in _violations(sentence))
    return Guidelines(
        tuple(sorted(rule for rule, count in broken.items() if count > _MOST_BROKEN * chances[rule.split()[0]])),
        _closed_class([word.lemma for word in words if word.upos == "AUX"]),
        _closed_class([word.lemma for word in words if universal(word.relation) == "cop"]),
    )


def with_outer_subjects(
    words: Sequence[Word], violations: Sequence[Violation], relations: Collection[str]
) -> list[Word] | None:
    """Mark the first of two subjects as `:outer` if a copula separates them, as in *the trouble is nobody came*.

    None if there is no such pair.
    """
    result = list(words)
    for second, first in (one.words for one in violations if one.rule == "subj twice"):
        outer, between = f"{universal(words[first].relation)}:outer", words[first:second]
        if outer in relations and any(word.relation == "cop" and word.head == words[first].head for word in between):
            result[first] = words[first]._replace(relation=outer)
    return result if result != words else None


def _closed_class(lemmas: Sequence[str]) -> tuple[str, ...]:
    """The distinct lemmas if they form a closed class, and otherwise none.

    The share of lemmas seen once estimates how often a new one will come (Good and Turing).
    """
    counts = Counter(lemma for lemma in lemmas if lemma != "_")
    is_closed = sum(count == 1 for count in counts.values()) + 1 <= _MOST_BROKEN * counts.total()
    return tuple(sorted(counts)) if is_closed else ()


@lru_cache(maxsize=1000)
def universal(relation: str) -> str:
    return relation.partition(":")[0]


def _violations(words: Sequence[Word]) -> Iterator[Violation]:
    """Every rule that a sentence breaks. A rule's name starts with the relation or UPOS that it is about."""
    if not words:
        return
    _, _, upos, _, feats, numbers, written, _, _ = zip(*words, strict=True)
    heads, relations = [(number or 0) - 1 for number in numbers], list(map(universal, written))
    taken: dict[tuple[str, int], int] = {}  # each head's subject and object
    for index, rule in enumerate(map(_rule_broken_alone, upos, feats, relations)):
        word, head, relation = words[index], heads[index], relations[index]
        if rule:
            yield Violation(rule, (index,))
        if head < 0:
            continue
        if relations[head] in _CHILDREN_OF and not _may_have_child(words[head], word):
            yield Violation(f"{relations[head]} children", (index, head))
        if relation not in _WITH_RULES_OF_PLACE:
            continue
        if head > index and relation in _LEFT_TO_RIGHT:
            yield Violation(f"{relation} direction", (index,))
        if relation == "obj" or (relation in ("nsubj", "csubj") and not _is_outer(word)):
            role = "obj" if relation == "obj" else "subj"
            if (first := taken.setdefault((role, head), index)) != index:
                yield Violation(f"{role} twice", (index, first))
        elif relation == "obl" and words[head].upos in _NOMINALS and relations[head] in _NOMINAL_RELATIONS:
            if not any(own == head and kind in _SIGNS_OF_A_CLAUSE for own, kind in zip(heads, relations, strict=True)):
                yield Violation("obl head", (index, head))
        elif relation == "fixed" and words[head].upos == "PROPN" and "ExtPos=" not in words[head].feats:
            yield Violation("fixed head", (index, head))
        elif relation == "goeswith":
            if word.feats != "_" or "Typo=Yes" not in words[head].feats:
                yield Violation("goeswith features", (index, head))
            is_next = all(heads[at] == head and relations[at] == relation for at in range(head + 1, index))
            if not is_next or "SpaceAfter=No" in words[index - 1].misc:
                yield Violation("goeswith place", (index,))
    if "punct" in relations and _has_crossing_arcs(heads):
        for index, relation in enumerate(relations):
            if relation == "punct" and (others := _crossed_by(index, heads)):
                yield Violation("punct crossing", (index, *others[:2]))


@lru_cache(maxsize=10_000)
def _rule_broken_alone(upos: str, feats: str, relation: str) -> str | None:
    upos = feats.partition("ExtPos=")[2].partition("|")[0] or upos
    if upos not in _UPOS_OF.get(relation, (upos,)):
        return f"{relation} upos"
    return "PUNCT relation" if upos == "PUNCT" and relation not in ("punct", "root") else None


def _is_outer(subject: Word) -> bool:
    return subject.relation.endswith(":outer") or "Subject=Outer" in subject.misc


def _may_have_child(head: Word, child: Word) -> bool:
    own, relation = universal(head.relation), universal(child.relation)
    is_negation = relation == "advmod" and child.upos in ("PART", "ADV") and "Polarity=Neg" in child.feats
    return (
        relation in _CHILDREN_OF[own]
        or (is_negation and own != "punct")
        or (own == "det" and "Poss=Yes" in head.feats and relation in _UNDER_A_POSSESSIVE)
    )


def _has_crossing_arcs(heads: Sequence[int]) -> bool:
    arcs = sorted([(at, -head) if at < head else (head, -at) for at, head in enumerate(heads)])
    return first_crossing([(start, -minus_end) for start, minus_end in arcs]) is not None


def _crossed_by(mark: int, heads: Sequence[int]) -> list[int]:
    """The words whose arcs to their heads cross that of a punctuation mark, where the mark is to blame.

    Either the mark's arc passes over a word that its head does not dominate, or the mark alone parts another word
    from its head.
    """
    head = heads[mark]
    low, high = min(mark, head), max(mark, head)
    if high - low < 2:
        return []
    ancestors, crossed = _ancestors(mark, heads), []
    for word, own in enumerate(heads):
        is_inside = low < word < high
        if is_inside == (low < own < high) or word == mark or own in (low, high):
            continue
        parts = (word < mark) != (own < mark) and own not in ancestors
        if parts or (is_inside and head not in _ancestors(word, heads)):
            crossed.append(word)
    return crossed


def _ancestors(word: int, heads: Sequence[int]) -> set[int]:
    found = set()
    while word >= 0 and heads[word] not in found:
        word = heads[word]
        found.add(word)
    return found
