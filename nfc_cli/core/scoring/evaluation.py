"""Scoring several systems against one gold side, in a single pass."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from nfc_cli.core.errors import InputError
from nfc_cli.core.scoring.breakdowns import Outcome, start_breakdowns
from nfc_cli.core.scoring.counts import BracketCounter, BracketCounts
from nfc_cli.core.scoring.parameters import Parameters
from nfc_cli.core.scoring.results import Scores, Skip, SystemScore
from nfc_cli.core.scoring.sources import Sentence, Source
from nfc_cli.core.scoring.worst import Mistake, WorstSentences
from nfc_cli.core.trees.tree import Tree
from nfc_cli.core.version import VERSION

PATTERN_SIZES = (2, 3)
_FIELDS = len(BracketCounts._fields)


@dataclass(frozen=True, slots=True)
class ScoreSettings:
    parameters: Parameters
    by: tuple[str, ...] = ()
    sizes: tuple[int, ...] = PATTERN_SIZES
    seed: int = 0
    strict: bool = False  # different words are an error, not a skip
    worst: int = 0

    @property
    def signature(self) -> str:
        """All that the figures depend on, besides the trees."""
        ignored = ",".join(self.parameters.ignored_labels)
        extras = f"|ignore:{ignored}" * bool(ignored) + f"|seed:{self.seed}" * bool(self.seed)
        return f"nfc:{VERSION}|params:{self.parameters.name}|tags:gold{extras}"


def evaluate(
    gold: Source, tests: Sequence[Source], settings: ScoreSettings, on_progress: Callable[[int], None] | None = None
) -> tuple[Scores, list[list[Mistake]]]:
    """The scores, and each system's worst sentences. `on_progress` hears of every thousandth sentence."""
    counter = BracketCounter(settings.parameters)
    systems = [_System(test.name, counter, settings) for test in tests]
    # The tests come first: they may need to count the gold trees before those are read.
    streams = [*(test.sentences(gold) for test in tests), gold.sentences()]
    number = 0
    for number, sentences in enumerate(zip_longest(*streams), 1):
        for system, sentence in zip(systems, sentences, strict=False):
            system.add(number, sentences[-1], sentence)
        if on_progress and number % 1000 == 0:
            on_progress(number)
    if not number:
        raise InputError("holds no trees, so there is nothing to score", gold.name)
    for system in systems:
        system.check(gold.name)
    scores = tuple(system.score(None if system is systems[0] else systems[0]) for system in systems)
    return Scores(settings.signature, scores), [system.worst.mistakes() for system in systems]


class _System:
    def __init__(self, name: str, counter: BracketCounter, settings: ScoreSettings) -> None:
        self._name, self._counter, self._settings = name, counter, settings
        self._counts = array("i")  # every sentence's BracketCounts, end to end; zeros for a skipped one
        self._faults: list[tuple[int, InputError]] = []
        self._unparsed = 0
        self._unpaired: Counter[str] = Counter()
        self._first_unpaired: InputError | None = None
        self._breakdowns = start_breakdowns(settings.by, settings.parameters, settings.sizes)
        self.worst = WorstSentences(counter, settings.worst)
        self._observers = [part.add for part in self._breakdowns] + [self.worst.add] * bool(settings.worst)

    def add(self, number: int, gold: Sentence | None, test: Sentence | None) -> None:
        if gold is None or test is None:
            self._add_unpaired(number, gold, test)
            return
        comparison = self._counter.compare_trees(gold.tree, test.tree) if gold.tree and not test.fault else None
        if comparison is None:
            self._skip(number, gold, test)
        else:
            self._counts.extend(comparison.counts)
            self._unparsed += test.tree is None
        for observe in self._observers:
            observe(Outcome(number, test.line, gold.tree, test.tree, comparison))

    def _add_unpaired(self, number: int, gold: Sentence | None, test: Sentence | None) -> None:
        if (alone := gold or test) is None:
            return
        self._unpaired["gold" if gold else "test"] += 1
        if self._first_unpaired is None:
            words = f" ({_excerpt(alone.tree, 0)})" if alone.tree else ""
            self._first_unpaired = InputError(f"sentence {number}{words} has no partner", alone.file, alone.line)

    def _skip(self, number: int, gold: Sentence, test: Sentence) -> None:
        fault = gold.fault or test.fault
        if fault is None:
            assert gold.tree and test.tree
            word = self._counter.words.first_difference(gold.tree, test.tree) or 0
            ours, theirs = _excerpt(gold.tree, word), _excerpt(test.tree, word)
            message = f"sentence {number} differs at word {word + 1}: {theirs}, but {gold.file}:{gold.line} has {ours}"
            fault = InputError(message, test.file, test.line)
            if self._settings.strict:
                raise fault
        self._faults.append((number, fault))
        self._counts.extend(BracketCounts())

    def check(self, gold_name: str) -> None:
        """Refuse to score if the sides do not pair off."""
        paired = len(self._counts) // _FIELDS
        first = self._faults[0][1] if self._faults else self._first_unpaired
        if self._unpaired:
            ours, theirs = paired + self._unpaired["gold"], paired + self._unpaired["test"]
            advice = f"{self._name} has {theirs} trees and {gold_name} has {ours}, so mend the files from here"
        elif paired == len(self._faults):
            advice = "no sentence can be scored, so check that the files hold the same tokens in the same order"
        else:
            return
        assert first
        raise InputError(f"{first.message}; {advice}", first.file, first.line)

    def _column(self, name: str) -> Sequence[int]:
        return self._counts[BracketCounts._fields.index(name) :: _FIELDS]

    def _tallies(self) -> Iterator[tuple[int, int] | None]:
        columns = zip(*map(self._column, ("sentences", "matched", "gold", "test")), strict=True)
        return ((matched, gold + test) if scored else None for scored, matched, gold, test in columns)

    def score(self, baseline: "_System | None") -> SystemScore:
        from nfc_cli.core.scoring.resampling import f1_interval, p_value

        total = BracketCounts(*(sum(self._column(name)) for name in BracketCounts._fields))
        pairs = zip(baseline._tallies(), self._tallies(), strict=True) if baseline else ()
        return SystemScore(
            file=self._name,
            sentences=total.sentences + len(self._faults),
            skipped=len(self._faults),
            unparsed=self._unparsed,
            matched=total.matched,
            gold=total.gold,
            test=total.test,
            recall=total.recall,
            precision=total.precision,
            f1=total.f1,
            f1_interval=f1_interval(filter(None, self._tallies()), self._settings.seed),
            exact_match=total.exact_match,
            average_crossing=total.average_crossing,
            no_crossing=total.no_crossing,
            tagging=total.tagging,
            p_value=p_value(((first, second) for first, second in pairs if first and second), self._settings.seed),
            skipped_sentences=tuple(Skip(number, str(fault)) for number, fault in self._faults),
            breakdowns={name: rows for part in self._breakdowns for name, rows in part.tables().items()},
        )


def _excerpt(tree: Tree, position: int) -> str:
    """A few words from just before `position`."""
    start, end = max(position - 2, 0), position + 4
    words = [word[:40] for word in tree.words[start:end]]
    return repr(" ".join(["..."] * (start > 0) + words + ["..."] * (end < len(tree.words))))
