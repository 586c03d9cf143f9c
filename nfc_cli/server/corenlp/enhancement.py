"""Enhanced Universal Dependencies, by rule from the basic tree. No node is added for an ellipsis."""

from collections.abc import Sequence
from typing import NamedTuple

from nfc_cli.core.conllu.sentence import Word

_MARKED_BY = {"nmod": ("case",), "obl": ("case",), "acl": ("mark", "case"), "advcl": ("mark", "case")}
_SUBJECTS = ("nsubj", "csubj")
_NOT_SHARED = ("root", "conj", "parataxis")


class Edge(NamedTuple):
    """Words count from 1, and a root's governor is 0."""

    dependent: int
    governor: int
    relation: str


def basic_edges(words: Sequence[Word]) -> list[Edge]:
    return [Edge(number, word.head or 0, word.relation) for number, word in enumerate(words, 1)]


def enhanced_edges(words: Sequence[Word]) -> list[Edge]:
    """Relations name their markers, and conjuncts, controlled verbs and relative clauses get their arguments."""
    graph = _Graph(words)
    for number in graph.top_down():
        relation = words[number - 1].relation
        if relation == "acl:relcl":
            graph.resolve_relative(number)
        elif relation == "xcomp":
            graph.add_controller(number)
        elif relation == "conj":
            graph.share_with_conjunct(number)
    return sorted({edge for edges in graph.below for edge in edges})


class _Graph:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words = [None, *words]
        self._basic: list[list[Edge]] = [[] for _ in self._words]
        for edge in basic_edges(words):
            self._basic[edge.governor].append(edge)
        self.below = [[edge._replace(relation=self._marked(edge)) for edge in edges] for edges in self._basic]

    def top_down(self) -> list[int]:
        order = [0]
        for number in order:
            order += [edge.dependent for edge in self._basic[number]]
        return order[1:]

    def resolve_relative(self, clause: int) -> None:
        """The noun takes the place of its relative pronoun, and refers to it."""
        noun, reached = self._head(clause), [clause]
        for number in reached:
            for edge in self._basic[number]:
                if "Rel" in self._word(edge.dependent).feats.partition("PronType=")[2].partition("|")[0]:
                    for own in [one for one in self.below[number] if one.dependent == edge.dependent]:
                        self.below[number].remove(own)
                        self._add(noun, number, "obl" if own.relation == "advmod" else own.relation)
                    return self._add(edge.dependent, noun, "ref")
                if edge.relation.partition(":")[0] in ("nsubj", "obj", "obl", "nmod", "xcomp", "ccomp"):
                    reached.append(edge.dependent)
        return None

    def add_controller(self, verb: int) -> None:
        """An `xcomp` gets as its subject the object of its governor, or else that verb's subject."""
        head = self._head(verb)
        controllers = self._dependents(head, ("iobj",)) or self._dependents(head, ("obj",))
        if not self._dependents(verb, _SUBJECTS):
            for edge in controllers or self._dependents(head, _SUBJECTS):
                kind = "csubj" if edge.relation.startswith("csubj") else "nsubj"
                self._add(edge.dependent, verb, f"{kind}{self._voice(verb)}:xsubj")

    def share_with_conjunct(self, conjunct: int) -> None:
        """A later conjunct gets the governors of the first, and its subject if it has none of its own."""
        first = self._head(conjunct)
        for edge in [edge for edges in self.below for edge in edges if edge.dependent == first]:
            if (plain := edge.relation.partition(":")[0]) not in _NOT_SHARED:
                own = self._marked(Edge(conjunct, first, plain)) if plain in _MARKED_BY else plain
                self._add(conjunct, edge.governor, edge.relation if own == plain else own)
        word = self._word(conjunct)
        is_predicate = word.upos in ("VERB", "AUX", "ADJ") or self._dependents(conjunct, ("cop",))
        if is_predicate and "Mood=Imp" not in word.feats and not self._dependents(conjunct, (*_SUBJECTS, "expl")):
            has_own_voice = self._dependents(conjunct, ("aux", "cop")) or "Voice=Pass" not in word.feats
            for edge in self._dependents(first, _SUBJECTS):
                control = ":xsubj" if edge.relation.endswith(":xsubj") else ""
                relation = edge.relation[:5] + self._voice(conjunct) + control if has_own_voice else edge.relation
                self._add(edge.dependent, conjunct, relation)

    def _marked(self, edge: Edge) -> str:
        """The relation with its preposition or conjunction, as in `obl:in`, `nmod:out_of` and `conj:and`."""
        if edge.relation == "conj":  # in a list, only the last item has the conjunction
            later = (one.dependent for one in self._basic[edge.governor] if one >= edge and one.relation == "conj")
            markers = [one for number in later for one in self._basic[number] if one.relation == "cc"][:1]
        elif kinds := _MARKED_BY.get(edge.relation):
            markers = [one for one in self._basic[edge.dependent] if one.relation in kinds][-1:]
        else:
            return edge.relation
        fixed = [one for marker in markers for one in self._basic[marker.dependent] if one.relation == "fixed"]
        forms = [self._word(one.dependent).form.lower().replace("&", "and") for one in (*markers, *fixed)]
        return f"{edge.relation}:{'_'.join(forms)}" if any(map(str.isalpha, "".join(forms))) else edge.relation

    def _voice(self, verb: int) -> str:
        return ":pass" if any(edge.relation == "aux:pass" for edge in self._basic[verb]) else ""

    def _dependents(self, governor: int, relations: Sequence[str]) -> list[Edge]:
        return [edge for edge in self.below[governor] if edge.relation.partition(":")[0] in relations]

    def _add(self, dependent: int, governor: int, relation: str) -> None:
        if dependent and dependent != governor:
            self.below[governor].append(Edge(dependent, governor, relation))

    def _head(self, number: int) -> int:
        return self._word(number).head or 0

    def _word(self, number: int) -> Word:
        word = self._words[number]
        assert word
        return word
