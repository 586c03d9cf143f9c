"""A treebank as columns, one entry a word, so that a condition is tested on every word at once."""

import copy
import gc
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from operator import attrgetter, itemgetter
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from nfc_cli.core.conllu.sentence import Sentence, Word
from nfc_cli.core.treebank.columns import Column, Indices, Mask
from nfc_cli.core.treebank.expressions import ALWAYS_DERIVED, STRUCTURE_ATTRIBUTES, feature_of
from nfc_cli.core.treebank.matching import Links
from nfc_cli.core.treebank.schemes import Schemes
from nfc_cli.core.treebank.structure import Structure

# Layers that hold a word's own value: inherent, or inferred from the context. Others describe another word.
OWN_LAYERS = ("lex", "ctxt")
CLOSED_CLASSES = ("AUX", "ADP", "PRON", "DET", "SCONJ", "CCONJ", "PART")
LENGTH_BANDS = {"1": 1, "2-3": 2, "4-7": 4, "8+": 8}
MISC_PREFIX = "misc."
_LAYERED_ITEM = re.compile(r"(?:^|\|)([A-Z]\w*\[[a-z]+\]=[^|]+)")
_MISC_KEY = re.compile(r"\|([^|=]+)=[^|]")
_TREEBANK_FOLDER = re.compile(r"[\\/](?:[mp]?S)?UD_([^\W\d]+)-[^\\/]+(?=[\\/])")
_DOCUMENT_PREFIX = "meta::"
_MANY_OBJECTS = 20_000
_composed = partial(normalize, "NFC")


def without_layer(feature: str) -> str:
    return feature.partition("[")[0]


def is_own_layer(feature: str) -> bool:
    return feature.endswith(tuple(f"[{layer}]" for layer in OWN_LAYERS))


class Treebank:
    """The words of all sentences in one row. `head` is the index of a word's governor, or -1."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        with _collector_paused():
            self.sentences = tuple(sentences)
        self.words = [word for sentence in self.sentences for word in sentence.words]
        self.sentence_lengths = np.array([len(sentence.words) for sentence in self.sentences], np.intp)
        self.sentence_starts = np.cumsum(self.sentence_lengths) - self.sentence_lengths
        self.sentence_of = np.repeat(np.arange(len(self.sentences)), self.sentence_lengths)
        heads = np.array([-1 if word.head is None else word.head for word in self.words], np.intp)
        self.head = np.where(heads > 0, self.sentence_starts[self.sentence_of] + heads - 1, -1)
        self.roots = np.flatnonzero(heads == 0)
        self.headless = int(np.count_nonzero(heads < 0))
        self.relations = self._field("relation")
        self._feats = self._field("feats")
        # MISC may differ for every word, and is seldom asked for, so it is searched as one text.
        self._misc_text = _composed("|".join(["", *map(attrgetter("misc"), self.words)]))
        self._bundles = Column.of(map(_feature_items, self.words)) if "]=" in self._misc_text else self._feats
        self._features = {bundle: _read_features(bundle) for bundle in self._bundles.values}
        self._columns: dict[str, Column] = {}
        self.derived: dict[object, Any] = {}  # what has been worked out from the columns; `read_as` shares it
        self._comments: dict[str, Column] = {}
        self.features = tuple(sorted({name for features in self._features.values() for name in features}))

    @cached_property
    def schemes(self) -> Schemes:
        return Schemes.of(self.relations, self.sentence_of, Column.of(map(attrgetter("file"), self.sentences)))

    @cached_property
    def scheme(self) -> str:
        """UD or SUD: the scheme of most sentences, or the one that they are nearest to."""
        return self.schemes.main

    @property
    def structure(self) -> Structure:
        if Structure not in self.derived:
            is_sud = self.schemes.by_sentence.among(["SUD"])[self.sentence_of]
            self.derived[Structure] = Structure(self.head, self.relations, self.column, is_sud)
        return self.derived[Structure]

    @cached_property
    def in_ud(self) -> "Treebank":
        """The same words, with the heads and relations that UD would give them."""
        if self.schemes.present == ["UD"]:
            return self
        view = self.read_as("UD")
        view.head, view.relations = self.structure.head, self.structure.relations
        view.roots = self.structure.content[self.roots]
        view.schemes = Schemes(Column(np.ones(len(self.sentences), np.intp), ("", "UD")), (), ())
        view._columns, view.derived = {}, {}
        return view

    def read_as(self, scheme: str) -> "Treebank":
        """The same words and columns, with another `scheme`."""
        view = copy.copy(self)
        view.scheme = scheme
        return view

    @cached_property
    def with_unknown(self) -> set[str]:
        """The features that are somewhere written as `Unknown`, which counts as no value."""
        return {name for bundle in self._bundles.values for name in re.findall(r"([^|=]+)=Unknown(?![^|])", bundle)}

    @cached_property
    def feats_keys(self) -> set[str]:
        return {key for items in self._feats.values for key in _read_misc(items)}

    @cached_property
    def misc_keys(self) -> tuple[str, ...]:
        return tuple(sorted({*_MISC_KEY.findall(self._misc_text)}))

    def is_misc_key(self, key: str) -> bool:
        if (_MISC_KEY, key) not in self.derived:
            self.derived[_MISC_KEY, key] = f"|{key}=" in self._misc_text and key in self.misc_keys
        return self.derived[_MISC_KEY, key]

    @cached_property
    def comment_keys(self) -> tuple[str, ...]:
        return tuple(sorted({"file", "scheme", *(key for comments in self._metadata for key in comments)}))

    def layers(self, feature: str) -> list[str]:
        """The layers on which `feature` occurs: `subj` for `Number[subj]`."""
        return [name[len(feature) + 1 : -1] for name in self.features if name.startswith(f"{feature}[")]

    def is_feature(self, attribute: str) -> bool:
        """Whether FEATS has the attribute, on any layer, so that `Dat,Gen` is a list of values."""
        return feature_of(attribute) in self.features or bool(self.layers(feature_of(attribute)))

    def column(self, attribute: str) -> Column:
        """Every word's value. An attribute that the treebank lacks has no value anywhere."""
        if attribute not in self._columns:
            self._columns[attribute] = self._build_column(attribute)
        return self._columns[attribute]

    def forms(self, words: Indices) -> list[str]:
        """The forms of a few words, without the cost of making the whole column."""
        if "form" in self._columns:
            return self._columns["form"][words].strings()
        return [_composed(self.words[word].form) for word in words.tolist()]

    def comment(self, key: str) -> Column:
        """Each sentence's value of the comment `key`."""
        if key not in self._comments:
            if key == "scheme":
                return self.schemes.by_sentence
            files = (sentence.file for sentence in self.sentences)
            values = files if key == "file" else (comments.get(key, "") for comments in self._metadata)
            self._comments[key] = Column.of(values).map(_composed)
        return self._comments[key]

    def _build_column(self, attribute: str) -> Column:
        match attribute:
            case "form":
                return self._as_written("form").map(_composed)
            case "lemma" | "upos" | "xpos":
                return self._field(attribute)
            case "in_upos":
                return self.column("upos")
            case "rel_synt":
                return self.relations.map(lambda relation: relation.partition("@")[0])
            case "rel_deep":
                return self.relations.map(lambda relation: relation if "@" in relation else "")
            case "role":
                from nfc_cli.core.treebank.roles import role_column  # roles are expressions, which need this module

                return role_column(self)
            case "deps":
                deps = (each for sentence in self.sentences for each in sentence.deps or [""] * len(sentence.words))
                return Column.of(deps).map(lambda value: "" if value == "_" else _composed(value))
            case "distance":
                distances = np.abs(self.head - np.arange(len(self.head))) * (self.head >= 0)
                return Column(distances, ("", *map(str, range(1, distances.max(initial=0) + 1))))
            case "projective":
                return Column(1 + self._spans_other_words(), ("", "Yes", "No"))
            case "length":
                return Column(np.digitize(self._phrase_lengths(), list(LENGTH_BANDS.values())), ("", *LENGTH_BANDS))
        feature = feature_of(attribute)
        if attribute in (*STRUCTURE_ATTRIBUTES, *ALWAYS_DERIVED) or (feature != attribute and feature in self.features):
            return self.structure.column(attribute)
        if attribute in self.features:
            return self._bundles.map(lambda bundle: self._features[bundle].get(attribute, ""))
        # A layered key of MISC is a feature, even where all its values are `Unknown`.
        if _LAYERED_ITEM.fullmatch(f"{attribute}=x") or not self.is_misc_key(
            key := attribute.removeprefix(MISC_PREFIX)
        ):
            return Column(np.zeros(len(self.words), np.uint8), ("",))
        return self._misc.map(lambda items: _read_misc(items).get(key, "") if key in items else "")

    @cached_property
    def _misc(self) -> Column:
        return self._field("misc")

    @cached_property
    def _metadata(self) -> list[dict[str, str]]:
        return list(_with_inherited_comments(self.sentences))

    @property
    def paths(self) -> Indices:
        """Each word with each word below it, as `ancestor * len(words) + descendant`, in order."""
        if Links not in self.derived:
            self.derived[Links] = Links(self.head, np.arange(len(self.head)), len(self.head)).paths()
        return self.derived[Links]

    def _spans_other_words(self) -> Mask:
        """Whether some word between a word and its governor is not below the governor."""
        words = np.arange(len(self.head))
        left, right, first = np.minimum(words, self.head), np.maximum(words, self.head), self.head * len(words)
        below = np.searchsorted(self.paths, first + right) - np.searchsorted(self.paths, first + left + 1)
        return (self.head >= 0) & (below < right - left - 1)

    def _phrase_lengths(self) -> NDArray[np.float64]:
        """The words below each word, itself included and punctuation left out. The steps double, for deep trees."""
        lengths = (~self.column("upos").among(["PUNCT"])).astype(np.float64)
        ancestor = self.head
        while (inside := ancestor >= 0).any():
            lengths += np.bincount(ancestor[inside], lengths[inside], len(lengths))
            ancestor = np.where(inside, ancestor[ancestor], -1)
        return lengths

    def _as_written(self, name: str) -> Column:
        return Column.of(map(itemgetter(Word._fields.index(name)), self.words))

    def _field(self, name: str) -> Column:
        return self._as_written(name).map(lambda value: "" if value == "_" else _composed(value))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause garbage collection while reading. Words form no cycles, and collecting takes a third of the time."""
    was_enabled, before = gc.isenabled(), gc.get_count()[0]
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] - before > _MANY_OBJECTS and not gc.get_freeze_count():
            gc.freeze()  # these two make the words old, so that the next collection passes over them
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def _feature_items(word: Word) -> str:
    """FEATS, and the layered features that some treebanks keep in MISC."""
    return "|".join([word.feats, *_LAYERED_ITEM.findall(word.misc)]) if "]=" in word.misc else word.feats


def _read_features(items: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in _composed(items).split("|"))
    features = {name: value for name, _, value in pairs if name and value not in ("", "Unknown")}
    for name, value in list(features.items()):
        if is_own_layer(name):
            features.setdefault(without_layer(name), value)
    return features


def _read_misc(items: str) -> dict[str, str]:
    return {key: value for key, _, value in (item.partition("=") for item in items.split("|")) if key and value}


def _with_inherited_comments(sentences: Iterable[Sentence]) -> Iterator[dict[str, str]]:
    """Each sentence's comments, with those that opened its document and paragraph. Spaces in keys become `_`.

    `language` is that of the treebank's folder, unless a comment gives it.
    """
    inherited: dict[str, str] = {}
    file = None
    for sentence in sentences:
        own = {_composed(key).replace(" ", "_"): value or "Yes" for key, value in sentence.comments.items()}
        if sentence.file != file or "newdoc" in own or "newdoc_id" in own:
            named = _TREEBANK_FOLDER.findall(os.path.abspath(sentence.file))
            inherited, file = {"language": named[-1]} if named else {}, sentence.file
        if "newpar" in own:
            inherited.pop("newpar_id", None)
        for key, value in own.items():
            if key.startswith(("newdoc_", "newpar_", _DOCUMENT_PREFIX)):
                inherited[key.removeprefix(_DOCUMENT_PREFIX)] = inherited[key] = value
        yield inherited | own
