"""The paths that CoreNLP's clients call."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from nfc_cli.api.serving import Passages
from nfc_cli.core.errors import ArgumentError, InputError
from nfc_cli.core.jobs.job import Rendered
from nfc_cli.core.parsing.options import CLASSIC, REVISED
from nfc_cli.core.parsing.passages import Passage
from nfc_cli.core.progress import Note
from nfc_cli.reports.tables import json_text
from nfc_cli.server.corenlp.answers import Answer
from nfc_cli.server.corenlp.request import ANNOTATORS, Properties, blocks_of, read_properties, read_text
from nfc_cli.server.exchange import JSON, Context, aside, endpoint, refusal

_MOST_WARNINGS = 10
_QUOTATION = 300  # characters


@endpoint
async def annotate(context: Context, request: Request, body: bytes) -> Response:
    properties = read_properties(request.scope["query_string"])
    sentences, warnings = await _sentences(context, request, body, properties, None)
    if properties.output_format == "json":
        return _json_response(sentences, warnings)
    headers = {"X-Nfc-Warnings": json.dumps(warnings)} if warnings else None
    return PlainTextResponse("".join(_numbered(sentences, 1)), headers=headers)


@endpoint
async def tregex(context: Context, request: Request, body: bytes) -> Response:
    properties = read_properties(request.scope["query_string"])
    if not properties.pattern:
        raise ArgumentError("the parameter pattern is missing, as in /tregex?pattern=NP")
    properties = replace(properties, annotators=frozenset({"parse"}), builds_graphs=False, output_format="json")
    return _json_response(*await _sentences(context, request, body, properties, properties.pattern))


async def ready(request: Request) -> Response:
    is_ready = request.app.state.context.pool.is_ready
    return PlainTextResponse("ready\n") if is_ready else refusal(request, 503, "the workers are starting")


async def _sentences(
    context: Context, request: Request, body: bytes, properties: Properties, pattern: str | None
) -> tuple[list[Rendered], list[str]]:
    text = await aside(len(body), read_text, body, request.headers.get("content-type"))
    context.limits.check_length(len(text))
    passages, answer, warnings = await aside(len(text), _plan, context, text, properties, pattern)
    options = answer.options if answer.needs_parses else None
    sentences, notes = await context.parse(passages, options, answer, pattern is not None)
    return sentences, [*warnings, *(note.message for note in notes)][:_MOST_WARNINGS]


def _plan(
    context: Context, text: str, properties: Properties, pattern: str | None
) -> tuple[list[Passage], Answer, list[str]]:
    service = context.service
    passages, notes = _passages(context, text, properties)
    has_dependencies = all(service.heads(language).dependencies for language in {one.language for one in passages})
    lacking = set() if has_dependencies else {"lemma", "depparse"}
    asked = properties.annotators or frozenset(ANNOTATORS) - lacking - (set() if service.has_trees else {"parse"})
    warnings = [note.message for note in notes if note.is_warning]
    if "parse" in asked and "lemma" in asked & lacking:  # NLTK asks for lemmas with every tree, and reads none
        asked -= {"lemma"}
        warnings.append("this model has no dependency head, so it gives no lemmas")
    shown = _shown(asked, properties, has_dependencies)
    is_classic = not properties.splits_hyphens
    phrases = "parse" in shown or is_classic or not has_dependencies
    dependencies = bool(shown & {"lemma", "depparse"})
    options = service.options(CLASSIC if is_classic else REVISED, "ROOT", phrases, dependencies)
    warnings += [note.message for note in service.doubts(passages, options) if note.is_warning or pattern]
    warnings += [f"nfc ignores the property {name}" for name in properties.ignored]
    return passages, Answer(text, properties, options, shown, bool(asked & {"mwt", "depparse"}), pattern), warnings


def _passages(context: Context, text: str, properties: Properties) -> Passages:
    """The text's passages. Text in another language is refused, unless it is short enough to be a quotation.

    Otherwise a script that sends a document a sentence at a time would fail at the first foreign sentence.
    """
    service = context.service
    try:
        return service.passages(blocks_of(text, properties), properties.language)
    except InputError as error:  # it says how to name the language in Python
        problem = re.sub(r'lang="(\w+)"', r"pipelineLanguage=\1", error.message)
    if len(text) > _QUOTATION:
        raise InputError(problem)
    doubt = Note(f"a request was parsed, though {problem.partition('. ')[0]}")
    if doubt not in context.logged:  # since most clients show no warnings
        context.logged.add(doubt)
        context.observer.on_note(doubt)
    return Passages(service.passages(blocks_of(text, properties), service.default_language).passages, [doubt])


def _shown(asked: frozenset[str], properties: Properties, has_dependencies: bool) -> frozenset[str]:
    """The annotators to show. As in CoreNLP, each brings those that it needs, and `parse` gives dependencies too."""
    if properties.output_format == "conllu":
        return frozenset({"pos", "lemma", "depparse"})
    shown = asked & {"pos", "lemma", "parse", "depparse"}
    if "parse" in shown and properties.builds_graphs and has_dependencies:
        shown |= {"depparse"}
    return shown | {"pos"} if shown else shown


def _numbered(sentences: Sequence[Rendered], first: int) -> list[str]:
    return [str(number).join(pieces) for number, pieces in enumerate(sentences, first)]


def _json_response(sentences: Sequence[Rendered], warnings: Sequence[str]) -> Response:
    said = f', "warnings": {json_text(warnings)}' if warnings else ""
    return Response(f'{{"sentences": [{", ".join(_numbered(sentences, 0))}]{said}}}\n', media_type=JSON)


def _reply(status: int, message: str) -> Callable[[Request], object]:
    async def respond(_request: Request) -> Response:
        return PlainTextResponse(message + "\n", status)

    return respond


_METHODS = ["GET", "POST"]
ROUTES = [
    Route("/", annotate, methods=["POST"]),
    Route("/tregex", tregex, methods=_METHODS),
    Route("/ready", ready, methods=_METHODS),
    Route("/live", _reply(200, "live"), methods=_METHODS),
    Route("/ping", _reply(200, "pong"), methods=_METHODS),
    Route("/semgrex", _reply(501, "nfc has no Semgrex; /api/search takes Grew requests"), methods=_METHODS),
    Route("/tokensregex", _reply(501, "nfc has no TokensRegex; /api/search takes Grew requests"), methods=_METHODS),
    Route("/shutdown", _reply(403, "no request stops nfc; send it TERM, or press Ctrl-C"), methods=_METHODS),
]
