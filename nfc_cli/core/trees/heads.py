"""The head word of each phrase: rules after Collins (1999) for Penn labels, and for French and projected trees."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from nfc_cli.core.conllu.sentence import UPOS_TAGS
from nfc_cli.core.trees.labels import base_label
from nfc_cli.core.trees.tree import Tree

# A rule is a series of searches: `>` starts at the first child, `<` at the last. `A|B` takes whichever comes first.
_NOMINAL = "< NN|NNP|NNPS|NNS|NX|NML|POS|JJR > NP|PRP < $|ADJP < CD < JJ|JJS|RB|QP"
_PENN_RULES = {
    "ADJP": "> NNS QP NN $ JJ VBN VBG ADJP JJR JJS ADVP NP DT FW RBR RBS SBAR RB",
    "ADVP": "< RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "< CC RB IN",
    "FRAG": "> VP S SBAR NP ADJP PP ADVP",
    "INTJ": "> UH INTJ",
    "LST": "< LS :",
    "NAC": "> NN NNS NNP NNPS NP NML NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "NML": _NOMINAL,
    "NP": _NOMINAL,
    "NX": _NOMINAL,
    "PP": "< IN TO VBG VBN RP FW > PP",
    "PRT": "< RP",
    "QP": "> $ NNS NN < CD > JJ RB DT QP JJR JJS IN",
    "RRC": "< VP NP ADVP ADJP PP",
    "S": "> TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "> WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "> SQ S SINV SBARQ FRAG",
    "SINV": "> VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "> VBZ VBD VBP VB MD VP SQ",
    "UCP": ">",
    "VP": "> TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "> CC WRB JJ ADJP",
    "WHADVP": "< CC WRB",
    "WHNP": "> WDT WP WP$ WHADJP WHPP WHNP <",
    "WHPP": "< IN TO FW",
}
_FRENCH_CLAUSE = "> VN VPinf|VPpart|Sint|Ssub NP AP PP"
_FRENCH_RULES = {
    "AP": "< ADJ|ADJWH VPP AP ET",
    "AdP": "< ADV|ADVWH",
    "COORD": "> CC",
    "NP": "> NC|NPP|PRO|PROREL|PROWH|CLS|CLO NP ET ADJ AP",
    "PP": "> P|P+D|P+PRO PP",
    "SENT": _FRENCH_CLAUSE,
    "Sint": _FRENCH_CLAUSE,
    "Srel": _FRENCH_CLAUSE,
    "Ssub": "> CS VN Sint",
    "VN": "< V|VS|VIMP|VINF|VPP|VPR",
    "VPinf": "> VN VINF",
    "VPpart": "> VPP|VPR VN",
}
# For trees that were projected from dependencies. A clause without a verb is headed by its predicate.
_PROJECTED_RULES = {
    "ADVP": "> ADV ADVP",
    "AP": "> ADJ VERB AP",
    "NP": "> NOUN|PROPN|PRON NP NUM|SYM|X ADJ",
    "PP": "> ADP|ADP+DET|ADP+PRON PART PP",
    "S": "> VERB < AP|NP|PP ADVP > S AUX",
}
FRENCH_SIGNS = frozenset({"SENT", "VN", "NC", "NPP", "PONCT"})
_PENN_TAG_STARTS = ("NN", "VB", "JJ", "RB", "PRP", "DT", "IN", "CD", "CC", "TO", "MD", "W", "UH", "XX", "POS", "HYPH")
_PUNCTUATION = frozenset({"HYPH", "NFP", "PONCT", "PU", "PUNC", "PUNCT", "-LRB-", "-RRB-", "-NONE-"})

_Searches = Sequence[tuple[bool, frozenset[str] | None]]  # from the right?, the labels wanted (None: any)
HeadRules = Mapping[str, _Searches]


def head_searches(rule: str) -> _Searches:
    searches: list[tuple[bool, frozenset[str] | None]] = []
    from_right = False
    for part in rule.split():
        if part in "<>":
            from_right = part == "<"
        else:
            searches.append((from_right, frozenset(part.split("|"))))
    return [*searches, (from_right, None)]


_PENN = {label: head_searches(rule) for label, rule in _PENN_RULES.items()}
_FRENCH = {label: head_searches(rule) for label, rule in _FRENCH_RULES.items()}
_PROJECTED = {label: head_searches(rule) for label, rule in _PROJECTED_RULES.items()}
_RULE_SETS: tuple[HeadRules, ...] = (_PENN, _FRENCH, _PROJECTED, {})


def head_words(tree: Tree) -> list[int]:
    """The position of the head word of each of `tree.phrases`."""
    rule_set, found = _RULE_SETS.index(rules_for(tree)), []
    # The widest node so far that starts at each word. Children come after their parents in `phrases`.
    labels, heads = list(map(base_label, tree.tags)), list(range(len(tree.tags)))
    ends = [start + 1 for start in heads]
    for label, start, end in reversed(tree.phrases):
        label, child = base_label(label), start
        children, key = [], [rule_set, label]
        while child < end:
            children.append(child)
            key.append(labels[child])
            child = ends[child]
        head = heads[children[_remembered_head_child(*key)]]
        labels[start], heads[start], ends[start] = label, head, end
        found.append(head)
    return found[::-1]


@lru_cache(maxsize=10_000)
def _remembered_head_child(rule_set: int, label: str, *children: str) -> int:
    return head_child(label, children, _RULE_SETS[rule_set])


def rules_for(tree: Tree) -> HeadRules:
    """The head rules for a tree, chosen by its tags. Labels such as NP and PP are shared by unlike treebanks."""
    if is_french(tree):
        return _FRENCH
    if all(tag.partition("+")[0] in UPOS_TAGS for tag in tree.tags):
        return _PROJECTED
    return _PENN if sum(map(_vote_for_penn, tree.tags)) >= 0 else {}


@lru_cache(maxsize=10_000)
def _vote_for_penn(tag: str) -> int:
    return 0 if is_punctuation(tag) else 1 if tag.startswith(_PENN_TAG_STARTS) else -1


def is_french(tree: Tree) -> bool:
    return not FRENCH_SIGNS.isdisjoint([*tree.tags, *[label for label, _, _ in tree.phrases]])


def are_french(rules: HeadRules) -> bool:
    return rules is _FRENCH


def is_punctuation(label: str) -> bool:
    return label in _PUNCTUATION or not (label[:1].isalnum() or label == "$")


def head_child(label: str, children: Sequence[str], rules: HeadRules) -> int:
    """Which of a phrase's children is its head. The labels are without function tags."""
    if len(children) == 1:
        return 0
    candidates = [index for index, child in enumerate(children) if not is_punctuation(child)] or [0]
    if label not in rules:
        return _guessed_head(label, children, candidates)
    head = next(
        index
        for from_right, wanted in rules[label]
        for index in (reversed(candidates) if from_right else candidates)
        if wanted is None or children[index] in wanted
    )
    return _first_conjunct(children, head, [index for index in candidates if index < head])


def _first_conjunct(children: Sequence[str], head: int, before: list[int]) -> int:
    """Where a head follows a conjunction, as in `owls, rats and bats`, the first of the list takes its place."""
    if len(before) < 2 or children[before.pop()] not in ("CC", "CONJP"):
        return head
    head = before.pop()
    while before and children[head - 1] == "," and children[before[-1]][:2] == children[head][:2]:
        head = before.pop()
    return head


def _guessed_head(label: str, children: Sequence[str], candidates: Sequence[int]) -> int:
    """An XP is headed by an X, and a clause by a verb or a clause; failing that, the first child is the head."""
    stems = ("V", "IP", "S") if label.startswith(("S", "IP", "CP")) else (label.removesuffix("P") or label,)
    for stem in stems:
        if alike := [index for index in candidates if children[index].startswith(stem)]:
            return min(alike, key=lambda index: children[index] == label)
    return candidates[0]
