"""nfc's own JSON API, which openapi.json describes."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from nfc_cli.core.errors import ArgumentError
from nfc_cli.core.inputs.blocks import Block
from nfc_cli.core.inputs.formats.text import string_blocks
from nfc_cli.core.parsing.options import REVISED, ROOTS, ParseOptions
from nfc_cli.core.parsing.passages import Passage, given_words
from nfc_cli.core.progress import Note
from nfc_cli.core.results import FORMAT_VERSION
from nfc_cli.core.version import VERSION
from nfc_cli.reports.tables import json_text
from nfc_cli.server.exchange import JSON, Context, aside, endpoint, json_response, note_records, read_json
from nfc_cli.server.limits import MAX_K_BEST
from nfc_cli.server.pool import size_of
from nfc_cli.server.records import Record, Records
from nfc_cli.server.worker import SENTENCE_NUMBER

_FEW_TREES = 10  # a request for more is given a batch of its own


@dataclass(frozen=True, slots=True)
class Bracket:
    start: int
    end: int
    label: str | None = None


@dataclass(frozen=True, slots=True)
class ParseBody:
    text: str | None = None
    sentences: list | None = None
    lang: str | None = None
    phrases: bool = True
    dependencies: bool = False
    conllu: bool = False
    functions: bool = False
    confidence: bool = False
    k_best: int = 0
    style: str = REVISED
    root: str = ROOTS[0]
    brackets: tuple[Bracket, ...] = ()


@dataclass(frozen=True, slots=True)
class SearchBody(ParseBody):
    tregex: str | None = None
    grew: str | None = None


@endpoint
async def info(context: Context, _request: Request, _body: bytes) -> Response:
    service = context.service
    limits = asdict(context.limits) | {"max_words": service.settings.max_words, "max_k_best": MAX_K_BEST}
    about = {"version": FORMAT_VERSION, "nfc": VERSION, "lang": service.default_language, "limits": limits}
    return json_response(about | {"languages": service.languages()})


@endpoint
async def parse(context: Context, _request: Request, body: bytes) -> Response:
    return await _answer(context, read_json(ParseBody, body), len(body))


@endpoint
async def search(context: Context, _request: Request, body: bytes) -> Response:
    asked = read_json(SearchBody, body)
    if bool(asked.tregex) == bool(asked.grew):
        raise ArgumentError("give one pattern, as `tregex` or as `grew`")
    if asked.tregex and not (asked.phrases and context.service.has_trees):
        raise ArgumentError("`tregex` searches phrases, and this parse has none")
    asked = replace(asked, dependencies=asked.dependencies or bool(asked.grew))
    return await _answer(context, asked, len(body), asked.tregex or None, asked.grew or None)


async def _answer(
    context: Context, asked: ParseBody, size: int, tregex: str | None = None, grew: str | None = None
) -> Response:
    passages, options, notes = await aside(size, _plan, context, asked)
    records = Records(asked.text is not None or not asked.sentences, asked.conllu, tregex, grew)
    is_alone = bool(tregex or grew) or asked.k_best > _FEW_TREES
    found, of_search = await context.parse(passages, options, records, is_alone)
    return Response(await aside(size_of(passages), _written, found, notes + of_search), media_type=JSON)


def _plan(context: Context, asked: ParseBody) -> tuple[list[Passage], ParseOptions, list[Note]]:
    service = context.service
    if not 0 <= asked.k_best <= MAX_K_BEST:
        raise ArgumentError(f"`k_best` must be from 0 to {MAX_K_BEST}")
    if not asked.phrases and (asked.k_best or asked.confidence or asked.functions or asked.brackets):
        raise ArgumentError("`k_best`, `confidence`, `functions` and `brackets` need `phrases`")
    if asked.brackets and len(asked.sentences or ()) != 1:
        raise ArgumentError("`brackets` are places in one sentence; give it as the only item of `sentences`")
    phrases, dependencies = asked.phrases and service.has_trees, asked.dependencies or asked.conllu
    options = service.options(
        asked.style, asked.root, phrases, dependencies, asked.functions, asked.k_best, asked.confidence
    )
    passages, notes = service.passages(_blocks(context, asked), asked.lang)
    if asked.brackets:
        passages = [replace(passages[0], brackets=[(one.label, one.start, one.end) for one in asked.brackets])]
    return passages, options, notes + service.doubts(passages, options)


def _blocks(context: Context, asked: ParseBody) -> list[Block]:
    if (asked.text is None) == (asked.sentences is None):
        raise ArgumentError("give either `text` or `sentences`")
    if asked.text is not None:
        context.limits.check_length(len(asked.text))
        return list(string_blocks(asked.text))
    blocks = [_sentence_block(sentence) for sentence in asked.sentences or ()]
    context.limits.check_length(sum(len(block.text) or 1 for block in blocks))
    return blocks


def _sentence_block(sentence: Any) -> Block:
    if isinstance(sentence, str):
        return Block(sentence, "line")
    if isinstance(sentence, list) and all(isinstance(word, str) for word in sentence):
        return given_words(sentence)
    raise ArgumentError("each of `sentences` must be a string, or a list of strings that are its words")


def _written(records: list[Record], notes: list[Note]) -> str:
    """The answer as JSON. Each sentence is written apart, since one long call of `json.dumps` blocks all threads."""
    for number, record in enumerate(records, 1):
        if "conllu" in record:
            record["conllu"] = record["conllu"].replace(f"sent_id = {SENTENCE_NUMBER}", f"sent_id = {number}")
    said = json_text(note_records(dict.fromkeys(notes)))
    return f'{{"version": {FORMAT_VERSION}, "sentences": [{", ".join(map(json_text, records))}], "notes": {said}}}'


async def openapi(_request: Request) -> Response:
    return Response(Path(__file__).with_name("openapi.json").read_bytes(), media_type=JSON)


ROUTES = [
    Route("/openapi.json", openapi),
    Route("/api/info", info),
    Route("/api/parse", parse, methods=["POST"]),
    Route("/api/search", search, methods=["POST"]),
]
