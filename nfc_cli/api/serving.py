"""Parsing for a server: the languages that need no download, and the checks of a request before a worker gets it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from nfc_cli.api.parse_engine import Engine
from nfc_cli.api.parse_settings import ParserSettings
from nfc_cli.core.errors import ArgumentError, ModelError
from nfc_cli.core.inputs.blocks import Block
from nfc_cli.core.jobs.job import location_for_workers
from nfc_cli.core.jobs.workers import job_count
from nfc_cli.core.languages import LANGUAGES, language_code, language_name
from nfc_cli.core.model.frozen import encoder_entry, is_made
from nfc_cli.core.model.loading import fetch_encoder
from nfc_cli.core.parsing.heads import Heads, Models, languages_of
from nfc_cli.core.parsing.language_choice import UNKNOWN, LanguageChoice
from nfc_cli.core.parsing.options import AUTO, ParseOptions
from nfc_cli.core.parsing.passages import Passage, passages_of
from nfc_cli.core.parsing.pipeline import LoadedModels
from nfc_cli.core.progress import SILENT, Note, Observer
from nfc_cli.core.text.identification import identify
from nfc_cli.core.trees.spans import CHAIN


class Passages(NamedTuple):
    """A request's text in units of work, with the doubts about its language."""

    passages: list[Passage]
    notes: list[Note]


@dataclass(frozen=True, slots=True)
class WorkerModels:
    """What a worker needs to find the server's models."""

    name: str | None
    location: str | None
    sample: Passage  # parsed at start-up, so that the first request does not wait for anything to load
    options: ParseOptions

    def load(self) -> LoadedModels:
        """Load one set of models for every language, so that none is in memory twice."""
        loaded = LoadedModels(Models(self.name, AUTO, location=self.location))
        loaded.parse(None, [self.sample], self.options)
        return loaded


class Service:
    """The server's models. The one in `settings` serves its own languages, and nfc's serve the rest once fetched."""

    def __init__(self, settings: ParserSettings, observer: Observer) -> None:
        self.settings = settings
        self._own = settings.models(observer)
        self._location = location_for_workers(self._own, on_cluster=False)
        self._engine = lru_cache(len(LANGUAGES))(self._open_engine)
        self._encoder_entry = cache(self._find_encoder_entry)
        self.options = lru_cache(self._options)
        self._is_fetched = False

    @property
    def default_language(self) -> str | None:
        return self._own.language or self._own.own_language

    @property
    def has_trees(self) -> bool:
        return self._engine(None).has_trees

    def fetch(self, observer: Observer) -> None:
        """Download what the server was started for. No request downloads anything."""
        if self._is_fetched:
            return
        own, copy = self._own, self.settings.encoder and os.path.abspath(self.settings.encoder)
        for heads in {heads.model.path: heads for heads in own.candidates}.values():
            if heads.model.config.architecture.frozen or own.language != AUTO:
                fetch_encoder(heads.model, observer, copy)
        identify("Das ist kein Englisch.", "en")  # which loads the identifier, so that no request waits for that
        self._is_fetched = True

    def worker_models(self) -> WorkerModels:
        language = self._own.own_language
        options = ParseOptions(self.has_trees, self.heads(language).dependencies is not None)
        sample = Passage(Block("Owls hunted mice.", "text"), language)
        try:
            self._engine(None).check_passages([sample])
        except ModelError:  # it has no tokeniser
            sample = Passage(Block("Owls hunted", "tokens"), language)
        return WorkerModels(self._own.name, self._location, sample, options)

    def job_count(self, observer: Observer) -> int:
        return job_count(self.settings.jobs, self._engine(AUTO).models.memory_bytes, "cpu", observer)

    def heads(self, language: str | None) -> Heads:
        return self._engine(AUTO).models.heads(language)

    def languages(self) -> list[dict[str, Any]]:
        """A record for each language that can be parsed without a download, in the order of their names."""
        codes = dict.fromkeys([self._own.own_language, *(known.code for known in LANGUAGES if known.in_xlm_r)])
        ready = (self.heads(code) for code in codes if code and self._is_ready(code))
        # A user's model that names no language is tried on any, but is listed for none.
        records = [_language_record(heads) for heads in ready if languages_of(heads.model)]
        return sorted(records, key=lambda record: record["name"])

    def passages(self, blocks: Iterable[Block], lang: str | None) -> Passages:
        """The blocks as units of work. `lang` is a language's code or name, "auto", or None for the server's own."""
        try:
            asked = None if lang is None else AUTO if lang.lower() == AUTO else language_code(lang[:50])
        except ValueError as error:
            raise ArgumentError(str(error)) from None
        models = self._engine(asked).models
        if models.language == AUTO:  # each sentence that is given by itself may be in another language
            blocks = (b if b.is_running_text else replace(b, record_id="", starts_document=True) for b in blocks)
        observer, notes = SILENT.recording()
        passages = list(passages_of(LanguageChoice(models, observer).labelled(blocks, None)))
        passages = passages or [Passage(Block("", "tokens"), models.own_language)]
        for language in dict.fromkeys(passage.language for passage in passages):
            if not self._is_ready(language):
                what = "this text" if language == UNKNOWN else language_name(language or "")
                advice = f"run `nfc model fetch {self.heads(language).name}` on the server's machine"
                raise ModelError(f"the model for {what} is not downloaded, and no request starts a download; {advice}")
        return Passages(passages, notes)

    def doubts(self, passages: Sequence[Passage], options: ParseOptions) -> list[Note]:
        """The warnings about parsing these passages. Options that their models cannot follow are refused."""
        languages = self._engine(AUTO).check_passages(passages)
        engines = ((self._engine(AUTO if one == UNKNOWN or len(languages) > 1 else one), one) for one in languages)
        return list(dict.fromkeys(note for engine, language in engines for note in engine.doubts(language, options)))

    def _options(
        self,
        style: str,
        root: str,
        phrases: bool,
        dependencies: bool,
        functions: bool = False,
        k_best: int = 0,
        confidence: bool = False,
    ) -> ParseOptions:
        settings = replace(self.settings, style=style, root=root)
        return settings.options(phrases, dependencies, functions, k_best, confidence)

    def _open_engine(self, language: str | None) -> Engine:
        models = Models(self._own.name, language, location=self._location) if language else self._own
        if not models.named_model_fits:
            models = Models(None, language)
        return Engine(self.settings, models, SILENT)

    def _is_ready(self, language: str | None) -> bool:
        entry = self._encoder_entry(language)
        return entry is None or is_made(entry)

    def _find_encoder_entry(self, language: str | None) -> Path | None:
        model = self.heads(language).model
        frozen = model.config.architecture.frozen
        return encoder_entry(frozen, model.read("peaks")) if frozen else None


def _language_record(heads: Heads) -> dict[str, Any]:
    return {
        "code": heads.language,
        "name": language_name(heads.language or ""),
        "model": heads.model.path.name,
        "projected": not heads.model.config.labels,
        "dependencies": heads.dependencies is not None,
        "functions": bool(heads.model.config.functions),
        "taught": heads.is_taught,
        "labels": sorted({part for label in heads.model.config.labels[1:] for part in label.split(CHAIN)}),
    }
