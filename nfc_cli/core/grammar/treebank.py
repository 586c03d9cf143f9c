"""A treebank as columns of numbers, one entry a word, so that a condition is tested on every word at once."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.grammar.conllu import Sentence, Word

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

# Layers that hold a word's own value: inherent, or inferred from the context. Others describe another word.
OWN_LAYERS = ("lex", "ctxt")
LENGTH_BANDS = {"1": 1, "2-3": 2, "4-7": 4, "8+": 8}
_LAYERED_ITEM = re.compile(r"(?:^|\|)([A-Z]\w*\[[a-z]+\]=[^|]+)")
_UD_RELATIONS = {"nsubj", "obj", "obl", "case", "mark", "amod", "advmod", "nmod", "aux", "cop"}
_SUD_RELATIONS = {"subj", "comp", "mod", "udep"}


class Column:
    """One string an entry, stored as an index into `values`. Index 0 is the empty string: no value."""

    def __init__(self, codes: NDArray[np.integer], values: tuple[str, ...]) -> None:
        self.codes, self.values = codes, values

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Column":
        index = {"": 0}
        codes = [index.setdefault(string, len(index)) for string in strings]
        return cls(np.array(codes, np.min_scalar_type(len(index))), tuple(index))

    def __getitem__(self, entries: Indices | Mask) -> "Column":
        return Column(self.codes[entries], self.values)

    def map(self, function: Callable[[str], str]) -> "Column":
        mapped = Column.of(value and function(value) for value in self.values)
        return Column(mapped.codes[self.codes], mapped.values)

    def among(self, values: Collection[str]) -> Mask:
        codes = [self.values.index(value) for value in values if value in self.values]
        return self.codes == codes[0] if len(codes) == 1 else np.isin(self.codes, codes)

    def present(self) -> Mask:
        return self.codes != 0

    def counts(self) -> Counter[str]:
        counts = np.bincount(self.codes).tolist()
        return Counter({value: count for value, count in zip(self.values, counts, strict=False) if value and count})

    def replaced(self, where: Mask, other: "Column") -> "Column":
        """This column, with the entries of `other` in the given places."""
        joint = Column.of(self.values + other.values)
        return Column(np.where(where, joint.codes[len(self.values) :][other.codes], self.codes), joint.values)


def relation_parts(relation: str) -> list[str]:
    """`comp:obj@agent` gives comp, obj and agent."""
    return re.split("[:@/]", relation)


def without_layer(feature: str) -> str:
    return feature.partition("[")[0]


class Treebank:
    """The words of all sentences in one row. `head` is the index of a word's governor, or -1."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.sentences = tuple(sentences)
        self.words = [word for sentence in self.sentences for word in sentence.words]
        self.sentence_lengths = np.array([len(sentence.words) for sentence in self.sentences], np.intp)
        self.sentence_starts = np.cumsum(self.sentence_lengths) - self.sentence_lengths
        self.sentence_of = np.repeat(np.arange(len(self.sentences)), self.sentence_lengths)
        heads = np.array([word.head or 0 for word in self.words], np.intp)
        self.head = np.where(heads > 0, self.sentence_starts[self.sentence_of] + heads - 1, -1)
        self.relations = self._field(word.relation for word in self.words)
        self._bundles = Column.of(map(_feature_items, self.words))
        self._features = {bundle: _read_features(bundle) for bundle in self._bundles.values}
        self._columns: dict[str, Column] = {}
        self.features = tuple(sorted({name for features in self._features.values() for name in features}))

    @property
    def scheme(self) -> str:
        counts = self.relations.map(lambda relation: relation_parts(relation)[0]).counts()
        return "SUD" if sum(counts[name] for name in _SUD_RELATIONS) > sum(counts[n] for n in _UD_RELATIONS) else "UD"

    def layers(self, feature: str) -> list[str]:
        """The layers on which `feature` occurs: `subj` for `Number[subj]`."""
        return [name[len(feature) + 1 : -1] for name in self.features if name.startswith(f"{feature}[")]

    def column(self, attribute: str) -> Column:
        """Every word's value. An attribute that the treebank lacks has no value anywhere."""
        if attribute not in self._columns:
            self._columns[attribute] = self._build_column(attribute)
        return self._columns[attribute]

    def _build_column(self, attribute: str) -> Column:
        match attribute:
            case "form" | "lemma" | "upos":
                return self._field(getattr(word, attribute) for word in self.words)
            case "in_upos":
                return self.column("upos")
            case "rel_synt":
                return self.relations.map(lambda relation: relation.partition("@")[0])
            case "rel_deep":
                return self.relations.map(lambda relation: relation if "@" in relation else "")
            case "length":
                return Column(np.digitize(self._phrase_lengths(), list(LENGTH_BANDS.values())), ("", *LENGTH_BANDS))
        return self._bundles.map(lambda bundle: self._features[bundle].get(attribute, ""))

    def _phrase_lengths(self) -> NDArray[np.float64]:
        """The words below each word, itself included and punctuation left out. The steps double, for deep trees."""
        lengths = (~self.column("upos").among(["PUNCT"])).astype(np.float64)
        ancestor = self.head
        while (inside := ancestor >= 0).any():
            lengths += np.bincount(ancestor[inside], lengths[inside], len(lengths))
            ancestor = np.where(inside, ancestor[ancestor], -1)
        return lengths

    @staticmethod
    def _field(strings: Iterable[str]) -> Column:
        return Column.of(strings).map(lambda value: "" if value == "_" else value)


def _feature_items(word: Word) -> str:
    """FEATS, and the layered features that some treebanks keep in MISC."""
    return "|".join([word.feats, *_LAYERED_ITEM.findall(word.misc)]) if "]=" in word.misc else word.feats


def _read_features(items: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in items.split("|"))
    features = {name: value for name, _, value in pairs if name and value not in ("", "Unknown")}
    for name, value in list(features.items()):
        if name.endswith(tuple(f"[{layer}]" for layer in OWN_LAYERS)):
            features.setdefault(without_layer(name), value)
    return features
