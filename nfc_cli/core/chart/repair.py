"""The most probable changes to a dependency parse that make it follow its treebank's guidelines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from heapq import merge
from itertools import islice, repeat
from typing import NamedTuple, Protocol

import numpy as np

from nfc_cli.core.chart.cky import Indices, Scores
from nfc_cli.core.conllu.guidelines import Violation
from nfc_cli.core.conllu.sentence import Word

_MOST_TRIES = 400  # for one violation
_MOST_ARCS = 100  # for one reading, so that the tries reach other readings too
_LOOK_AHEAD = 3  # so many changes that only shift a violation are followed one step further

Check = Callable[[Sequence[Word]], list[Violation]]


class Choices(Protocol):
    """The alternative heads, relations and readings (UPOS with features) of each word of a sentence."""

    def arc_scores(self, index: int) -> Scores:
        """A word's (heads, relations), on the scale of log probabilities. -inf rules out."""

    def reading_scores(self, index: int) -> Scores:
        """Those of its readings, best first."""

    def word(self, words: Sequence[Word], index: int, head: int, relation: int, reading: int | None) -> Word:
        """One of the words, changed. Without a `reading` it keeps its tags."""


class _Change(NamedTuple):
    word: int
    cost: float  # what it loses against the word's best choice
    head: int
    relation: int
    reading: int | None


class _Parse(NamedTuple):
    words: list[Word]
    costs: dict[int, float]  # of the words that were changed
    violations: list[Violation]

    @property
    def cost(self) -> float:
        return sum(self.costs.values())


def repair(words: list[Word], violations: list[Violation], check: Check, choices: Choices) -> list[Word]:
    """Mend the violations one by one. One is left if no likely change mends it, as when the user fixed its columns."""
    parse = _Parse(words, {}, violations)
    search, hopeless = _Repairer(check, choices), set()
    while violation := next((one for one in parse.violations if one not in hopeless), None):
        if mended := search.mend(parse, violation, len(parse.violations), np.inf, _LOOK_AHEAD):
            parse = mended
        else:
            hopeless.add(violation)
    return parse.words


class _Repairer:
    def __init__(self, check: Check, choices: Choices) -> None:
        self._check, self._choices = check, choices
        self._ranked: dict[tuple[int, bool], list[Iterable]] = {}  # the columns of each word's changes

    def mend(self, parse: _Parse, violation: Violation, count: int, limit: float, look_ahead: int) -> _Parse | None:
        """The cheapest parse with fewer than `count` violations that costs less than `limit`."""
        best = None
        for changed in self._neighbours(parse, violation):
            if changed.cost >= limit:
                break
            if len(changed.violations) < count:
                return changed
            new = [one for one in changed.violations if one not in parse.violations]
            if look_ahead and len(new) == 1 and len(changed.violations) == count:
                look_ahead -= 1
                if further := self.mend(changed, new[0], count, limit, 0):
                    best, limit = further, further.cost
        return best

    def _neighbours(self, parse: _Parse, violation: Violation) -> Iterator[_Parse]:
        """The parses with one of the violation's words changed, cheapest first."""
        ranked = [self._changes(index, violation.concerns_tags) for index in violation.words]
        for change in islice(merge(*ranked, key=lambda one: one.cost - parse.costs.get(one.word, 0)), _MOST_TRIES):
            if _keeps_a_tree(parse.words, change.word, change.head):
                words = parse.words.copy()
                words[change.word] = self._choices.word(parse.words, change.word, *change[2:])
                yield _Parse(words, parse.costs | {change.word: change.cost}, self._check(words))

    def _changes(self, index: int, with_tags: bool) -> Iterator[_Change]:
        """The possible changes to one word, cheapest first."""
        if (index, with_tags) not in self._ranked:
            arcs = self._choices.arc_scores(index)
            best = _best(arcs.ravel(), _MOST_ARCS)
            scores, readings = arcs.ravel()[best], repeat(None)
            if with_tags:
                both = scores[:, None] + self._choices.reading_scores(index)
                places, chosen = np.divmod(_best(both.ravel(), _MOST_TRIES), both.shape[1])
                best, scores, readings = best[places], both[places, chosen], chosen.tolist()
            columns = scores[:1] - scores, *np.divmod(best, arcs.shape[1])
            self._ranked[index, with_tags] = [*(column.tolist() for column in columns), readings]
        return map(partial(_Change, index), *self._ranked[index, with_tags])


def _best(scores: Scores, count: int) -> Indices:
    least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    good = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return good[np.argsort(-scores[good], kind="stable")[:count]]


def _keeps_a_tree(words: Sequence[Word], index: int, head: int) -> bool:
    if not head or not words[index].head:
        return head == words[index].head
    while head and head != index + 1:
        head = words[head - 1].head or 0
    return not head
