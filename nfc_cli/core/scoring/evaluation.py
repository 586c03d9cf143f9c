"""Scoring several systems against one gold side, on the same sentences."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, repeat
from typing import TYPE_CHECKING, Any

from nfc_cli.core.batches import batches
from nfc_cli.core.errors import InputError
from nfc_cli.core.progress import Note, Progress, no_progress
from nfc_cli.core.scoring.breakdowns import OF_BRACKETS, BracketBreakdown, ScoredSentence, start_breakdowns
from nfc_cli.core.scoring.caveats import PunctuationSurvey
from nfc_cli.core.scoring.counts import (
    BULK_CHARACTERS,
    BracketComparison,
    BracketCounter,
    BracketCounts,
    Brackets,
    Status,
)
from nfc_cli.core.scoring.pairing import Row, paired_sentences
from nfc_cli.core.scoring.parameters import Parameters
from nfc_cli.core.scoring.results import Fault, MeanScore, Scores, SystemScore
from nfc_cli.core.scoring.sources import AnySentence, BulkSentence, CleanSentence, Source
from nfc_cli.core.scoring.worst import Mistake, WorstSentences
from nfc_cli.core.trees.cleaning import USUAL, Cleaning
from nfc_cli.core.trees.presets import PRESETS
from nfc_cli.core.trees.tree import Tree
from nfc_cli.core.version import VERSION

if TYPE_CHECKING:
    from numpy import ndarray

PATTERN_SIZES = (2, 3)
_FIELDS = len(BracketCounts._fields)
_SIZE_OF_A_TREE = 2_000  # in characters of text that take as much memory
_WORDS_DIFFER = (Status.RETOKENISED, Status.MISMATCHED)


@dataclass(frozen=True, slots=True)
class ScoreSettings:
    parameters: Parameters
    by: tuple[str, ...] = ()
    sizes: tuple[int, ...] = PATTERN_SIZES
    seed: int = 0
    strict: bool = False  # different words are an error
    skip_mismatched: bool = False  # different words in any test take the sentence out for all
    preset: Cleaning = USUAL
    runs: tuple[int, ...] = ()  # how many of the tests, in order, are runs of each system
    worst: int = 0

    @property
    def signature(self) -> str:
        """All that the figures depend on, besides the trees."""
        extras = {
            "ignore": ",".join(self.parameters.ignored_labels),
            "ignore-tags": ",".join(self.parameters.ignored_tags),
            "preset": next((name for name, rules in PRESETS.items() if rules == self.preset), ""),
            "mismatched": "skip" * self.skip_mismatched,
            "seed": self.seed,
        }
        chosen = "".join(f"|{name}:{value}" for name, value in extras.items() if value)
        return f"nfc:{VERSION}|params:{self.parameters.name}|tags:gold{chosen}"


def evaluate(
    gold: Source, tests: Sequence[Source], settings: ScoreSettings, progress: Progress = no_progress
) -> tuple[Scores, list[list[Mistake]]]:
    """The scores, and each system's worst sentences. `progress` hears of every thousandth sentence."""
    counter, punctuation = BracketCounter(settings.parameters), PunctuationSurvey(settings.parameters)
    systems = [_System(test.name, counter, settings) for test in tests]
    skipped: list[Fault] = []
    in_bulk = settings.preset is USUAL and OF_BRACKETS.issuperset(settings.by) and not settings.worst
    rows = paired_sentences(gold, tests, settings.preset, "function" in settings.by, in_bulk)
    number = 0
    counted: Iterable[tuple[Any, Any]]
    counted = _with_bulk_counts(rows, counter, len(tests), bool(settings.by)) if in_bulk else zip(rows, repeat([None]))
    for number, (row, counts) in enumerate(counted, 1):
        if number % 1000 == 0:
            progress(number, status=f"{number:,} sentences")
        if all(counts):
            for system, own in zip(systems, counts, strict=True):
                system.add_plain(*own)
            if punctuation.wants_more:
                punctuation.add(row[0].read().tree)
            continue
        sentence, *parses = [each.read() if isinstance(each, BulkSentence) else each for each in (row[0], *row[1])]
        compared = [system.compare(number, sentence, parse) for system, parse in zip(systems, parses, strict=True)]
        if sentence is None:
            continue
        reason: InputError | None
        if sentence.tree is None:
            reason = sentence.fault or InputError("the gold tree is empty", sentence.file, sentence.line)
        else:
            reason = next((fault for _, fault in compared if fault), None) if settings.skip_mismatched else None
            punctuation.add(sentence.tree)
        if reason:
            skipped.append(Fault(number, Note.from_error(reason)))
        for system, parse, (comparison, fault) in zip(systems, parses, compared, strict=True):
            if parse:
                system.add(ScoredSentence(number, sentence, parse, None if reason else comparison), fault)
    if not number:
        raise InputError("holds no trees, so there is nothing to score", gold.name)
    for system in systems:
        system.check(gold.name)
    if len(skipped) == number:
        raise InputError(f"{skipped[0].reason}; every sentence is skipped, so there is nothing to score")
    baseline = None if settings.runs else systems[0]  # two runs say little about two systems
    scores = tuple(system.score(None if system is baseline else baseline, tuple(skipped)) for system in systems)
    means = _means(systems, scores, settings.runs) if settings.runs else ()
    worst = [system.worst.mistakes() for system in systems]
    return Scores(settings.signature, scores, means, punctuation.scored_tags()), worst


def _with_bulk_counts(
    rows: Iterable[Row], counter: BracketCounter, systems: int, listed: bool
) -> Iterator[tuple[Any, Any]]:
    """Each row with each system's PlainPair, which is None unless both sides were read in bulk and agree."""
    from nfc_cli.core.scoring.bulk import counts_at  # NumPy is slow to import

    def place(sentence: AnySentence | None) -> tuple[Any, int]:
        return sentence.place if type(sentence) is BulkSentence else (None, 0)

    def size(row: Row) -> int:
        return len(row[0].block) if type(row[0]) is BulkSentence else _SIZE_OF_A_TREE

    for batch, _ in batches(rows, 2 * BULK_CHARACTERS, size):
        gold = [place(sentence) for sentence, _ in batch]
        columns = [
            counts_at(counter, gold, [place(parses[at]) for _, parses in batch], listed) for at in range(systems)
        ]
        yield from zip(batch, zip(*columns, strict=True), strict=True)


def _means(systems: Sequence["_System"], scores: Sequence[SystemScore], runs: Sequence[int]) -> tuple[MeanScore, ...]:
    from nfc_cli.core.scoring.runs import Runs, mean_score  # SciPy is slow to import

    parts = [slice(*bounds) for bounds in pairwise([0, *accumulate(runs)])]
    groups = [Runs([system.tallies() for system in systems[part]]) for part in parts]
    return tuple(
        mean_score(scores[part], group, None if group is groups[0] else groups[0])
        for part, group in zip(parts, groups, strict=True)
    )


class _System:
    def __init__(self, name: str, counter: BracketCounter, settings: ScoreSettings) -> None:
        self._name, self._counter, self._settings = name, counter, settings
        self._counts = array("i")  # every scored sentence's BracketCounts, end to end
        self._sum_of_f1 = 0.0
        self._statuses: Counter[Status] = Counter()  # of the scored sentences
        self._mismatched: list[Fault] = []
        self._seen: Counter[str] = Counter()  # of all sentences, for the check
        self._plain = 0  # sentences scored in bulk, which `_seen` leaves out
        self._first_fault: InputError | None = None
        self._breakdowns = start_breakdowns(settings.by, counter, settings.parameters, settings.sizes)
        self._of_brackets = [part for part in self._breakdowns if isinstance(part, BracketBreakdown)]
        self.worst = WorstSentences(counter, settings.worst)
        self._observers = [part.add for part in self._breakdowns] + [self.worst.add] * bool(settings.worst)

    def compare(
        self, number: int, gold: CleanSentence | None, test: CleanSentence | None
    ) -> tuple[BracketComparison | None, InputError | None]:
        """The comparison (None if the gold tree or the test is missing), and an error if their words differ."""
        self._seen["gold"] += gold is not None
        self._seen["test"] += test is not None
        if gold is None or test is None:
            if (alone := gold or test) and self._first_fault is None:
                words = f" ({_excerpt(alone.tree, 0)})" if alone.tree else ""
                self._first_fault = InputError(f"sentence {number}{words} has no partner", alone.file, alone.line)
            return None, None
        if gold.tree is None:
            return None, None
        self._seen["paired"] += 1
        comparison = self._counter.compare_trees(gold.tree, test.tree)
        if test.fault:
            comparison = comparison._replace(status=Status.MISMATCHED)
        if comparison.status not in _WORDS_DIFFER:
            return comparison, None
        fault = test.fault or self._difference(number, gold, test)
        if self._settings.strict and not test.fault:
            raise fault
        if comparison.status is Status.MISMATCHED:
            self._seen["mismatched"] += 1
            self._first_fault = self._first_fault or fault
        return comparison, fault

    def _difference(self, number: int, gold: CleanSentence, test: CleanSentence) -> InputError:
        assert gold.tree and test.tree
        word = self._counter.words.first_difference(gold.tree, test.tree) or 0
        ours, theirs = _excerpt(gold.tree, word), _excerpt(test.tree, word)
        message = f"sentence {number} differs at word {word + 1}: {theirs}, but {gold.file}:{gold.line} has {ours}"
        return InputError(message, test.file, test.line)

    def add_plain(self, counts: BracketCounts, brackets: Brackets | None) -> None:
        self._plain += 1
        self._add_counts(counts, Status.SCORED)
        if brackets:
            for part in self._of_brackets:
                part.add_brackets(brackets)

    def _add_counts(self, counts: BracketCounts, status: Status) -> None:
        self._counts.extend(counts)
        self._sum_of_f1 += counts.sentence_f1
        self._statuses[status] += 1

    def add(self, outcome: ScoredSentence, fault: InputError | None) -> None:
        if comparison := outcome.comparison:
            self._add_counts(comparison.counts, comparison.status)
            if comparison.status is Status.MISMATCHED and fault:
                self._mismatched.append(Fault(outcome.number, Note.from_error(fault)))
        for observe in self._observers:
            observe(outcome)

    def check(self, gold_name: str) -> None:
        """Refuse to score if the sides do not pair off."""
        seen = self._seen + Counter(dict.fromkeys(("gold", "test", "paired"), self._plain))
        if seen["gold"] != seen["test"]:
            counts = f"{self._name} has {seen['test']} trees and {gold_name} has {seen['gold']}"
            advice = f"{counts}, so mend the files from here"
        elif 2 * seen["mismatched"] > seen["paired"]:
            counts = f"{seen['mismatched']} of {seen['paired']} sentences do not match"
            advice = f"{counts}, so check that the files hold the same text in the same order"
        else:
            return
        first = self._first_fault
        assert first
        raise InputError(f"{first.message}; {advice}", first.file, first.line)

    def _column(self, name: str) -> Sequence[int]:
        return self._counts[BracketCounts._fields.index(name) :: _FIELDS]

    def tallies(self) -> "ndarray":
        """A row of matched and total brackets for each sentence, as resampling takes them."""
        import numpy as np  # slow to import

        return np.column_stack([self._column("matched"), np.add(self._column("gold"), self._column("test"))])

    def score(self, baseline: "_System | None", skipped: tuple[Fault, ...]) -> SystemScore:
        from nfc_cli.core.scoring.resampling import f1_interval, p_value

        total = BracketCounts(*(sum(self._column(name)) for name in BracketCounts._fields))
        parsed = self._statuses[Status.SCORED] + self._statuses[Status.RETOKENISED]
        seed = self._settings.seed
        return SystemScore(
            file=self._name,
            sentences=total.sentences + len(skipped),
            skipped=len(skipped),
            unparsed=self._statuses[Status.UNPARSED],
            mismatched=self._statuses[Status.MISMATCHED],
            retokenised=self._statuses[Status.RETOKENISED],
            matched=total.matched,
            gold=total.gold,
            test=total.test,
            recall=total.recall,
            precision=total.precision,
            f1=total.f1,
            f1_interval=f1_interval(self.tallies(), seed),
            sentence_f1=self._sum_of_f1 / total.sentences,
            exact_match=total.exact_match,
            average_crossing=total.crossing / max(parsed, 1),
            no_crossing=total.no_crossing,
            tagging=total.tagging,
            p_value=p_value(baseline.tallies(), self.tallies(), seed) if baseline else None,
            skipped_sentences=skipped,
            mismatched_sentences=tuple(self._mismatched),
            breakdowns={name: rows for part in self._breakdowns for name, rows in part.tables().items()},
        )


def _excerpt(tree: Tree, position: int) -> str:
    """A few words from just before `position`."""
    start, end = max(position - 2, 0), position + 4
    words = [word[:40] for word in tree.words[start:end]]
    return repr(" ".join(["..."] * (start > 0) + words + ["..."] * (end < len(tree.words))))
