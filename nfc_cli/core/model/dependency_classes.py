"""What a dependency head knows of its treebanks, and the features that it is given beside the encoder's vectors."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import accumulate, chain, count, pairwise
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.chart.cky import Indices
from nfc_cli.core.conllu.lemmas import LemmaRule
from nfc_cli.core.conllu.multiwords import Contractions
from nfc_cli.core.records import from_record

CLASSES_KEY = "classes"  # in the graph's metadata
SPELLING_ROWS = 1 << 14
_PIECES = Struct("7I")  # the hashes of a word
_FARTHEST = 12  # longer arcs share a bias
DISTANCES = 2 * _FARTHEST + 2  # the last is for the root
UNTAUGHT = ""  # in place of a language code: the classes for any language that the head did not learn


@dataclass(frozen=True, slots=True)
class LanguageClasses:
    """What the head may predict in one language. Classes that never compete may share a column of scores."""

    rows: tuple[int, ...]  # of the language and its main treebank, in the embedding that tells treebanks apart
    features: dict[str, list[int]]  # for each UPOS, the columns of the feature values that it has had
    lemma_rules: list[list[str]]  # the fields of LemmaRule
    lemma_columns: list[int]  # of each rule
    relations: dict[str, int]  # with their columns
    root_relations: tuple[str, ...]  # those of roots, which no other word gets
    contractions: Contractions

    def rules(self) -> list[LemmaRule]:
        return [LemmaRule(*rule) for rule in self.lemma_rules]


@dataclass(frozen=True, slots=True)
class DependencyClasses:
    """A word gets one value from each group of `features`. A value is `_`, or all or part of a FEATS column."""

    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    features: list[list[str]]
    lemma_columns: int
    relation_columns: int
    embedded: tuple[str, ...]  # the languages and treebanks that the head tells apart; none if it learnt only one
    languages: dict[str, LanguageClasses]  # a head of one language has only UNTAUGHT

    def of(self, language: str | None) -> LanguageClasses:
        return self.languages.get(language or UNTAUGHT) or self.languages[UNTAUGHT]

    def tag_columns(self) -> list[slice]:
        """Where the tagger's scores for UPOS, XPOS, feature values and lemma rules lie."""
        return _side_by_side((len(self.upos), len(self.xpos), sum(map(len, self.features)), self.lemma_columns))

    def feature_groups(self) -> list[slice]:
        """Where each group lies among the scores for feature values."""
        return _side_by_side(map(len, self.features))

    def allowed_features(self, language: LanguageClasses) -> NDArray[np.bool_]:
        """Whether each UPOS (a row) may have each feature value (a column)."""
        allowed = np.zeros((len(self.upos), sum(map(len, self.features))), bool)
        for upos, columns in language.features.items():
            allowed[self.upos.index(upos), columns] = True
        return allowed

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "DependencyClasses":
        record = json.loads(text)
        if "analyses" in record:
            record = _from_format_2(record)
        languages = {code: from_record(LanguageClasses, one) for code, one in record["languages"].items()}
        return from_record(cls, record | {"languages": languages})


def _from_format_2(old: dict[str, Any]) -> dict[str, Any]:
    """Migrate the classes of a format 2 head, which had one language and chose a word's FEATS as a whole."""
    analyses, rules, relations = old["analyses"], old["lemma_rules"], old["relations"]
    language = {
        "rows": [],
        "features": {tag: [at for at, (upos, _) in enumerate(analyses) if upos == tag] for tag in old["upos"]},
        "lemma_rules": rules,
        "lemma_columns": list(range(len(rules))),
        "relations": {relation: column for column, relation in enumerate(relations)},
        "root_relations": old["root_relations"],
        "contractions": old["contractions"],
    }
    return {
        "upos": old["upos"],
        "xpos": old["xpos"],
        "features": [[feats for _, feats in analyses]],
        "lemma_columns": len(rules),
        "relation_columns": len(relations),
        "embedded": [],
        "languages": {UNTAUGHT: language},
    }


def _side_by_side(sizes: Iterable[int]) -> list[slice]:
    return [slice(start, end) for start, end in pairwise(accumulate(sizes, initial=0))]


def spelling_rows(*sentences: Iterable[str]) -> Indices:
    """Hashes of each word and its affixes, as (rows, pieces). They help where the encoder lacks the language.

    Each sentence has two more rows, for its start and its stop.
    """
    forms = chain.from_iterable(("", *forms, "") for forms in sentences)
    hashes = np.frombuffer(b"".join(map(_piece_hashes, forms)), np.uint32).reshape(-1, _PIECES.size // 4)
    return (hashes % SPELLING_ROWS).astype(np.int64)


@lru_cache(maxsize=50_000)
def _piece_hashes(form: str) -> bytes:
    word = form.lower()
    if not word.isascii():
        word = word.encode(errors="replace").decode()
    pieces = (word, word[:2], word[:3], word[-1:], word[-2:], word[-3:], word[-4:])
    return _PIECES.pack(*map(zlib.crc32, map(str.encode, pieces), count()))


@lru_cache(maxsize=96)
def distance_classes(length: int) -> Indices:
    """The distance class of each possible arc, as (dependents, heads), with the root as head 0."""
    classes = np.clip(np.arange(length + 1) - np.arange(1, length + 1)[:, None], -_FARTHEST, _FARTHEST) + _FARTHEST
    classes[:, 0] = DISTANCES - 1
    return classes
