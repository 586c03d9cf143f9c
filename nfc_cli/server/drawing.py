"""`/api/draw`: trees or dependencies in, and the drawings of `nfc trees draw` and `nfc deps draw` out."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from nfc_cli.core.errors import ArgumentError
from nfc_cli.core.progress import SILENT, Observer
from nfc_cli.core.results import FORMAT_VERSION
from nfc_cli.server.exchange import Context, endpoint, json_response, note_records, read_json

MAX_DRAWN = 100  # in one request; but only one as PNG or PDF

Drawn = Iterator[tuple[str | bytes, int]]  # each drawing, and the number of matches in it


@dataclass(frozen=True, slots=True)
class Span:
    label: str
    start: int
    end: int
    confidence: float = 1.0
    fixed: bool = False


@dataclass(frozen=True, slots=True)
class TreeToDraw:
    tree: str
    best: str | None = None
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class DrawBody:
    trees: tuple[TreeToDraw, ...] = ()
    conllu: tuple[str, ...] = ()
    format: str = "svg"
    branches: str | None = None
    root: bool = True
    tags: bool = True
    highlight: str | None = None
    triangles: str | None = None


@endpoint
async def draw(context: Context, _request: Request, body: bytes) -> Response:
    asked = read_json(DrawBody, body)
    if bool(asked.trees) == bool(asked.conllu):
        raise ArgumentError("give either `trees` or `conllu`")
    if asked.conllu and asked.triangles:
        raise ArgumentError("`triangles` are for `trees`")
    if len(asked.trees or asked.conllu) > (1 if asked.format in ("png", "pdf") else MAX_DRAWN):
        raise ArgumentError(f"a request may draw {MAX_DRAWN} items, or one as PNG or PDF; send them in parts")
    return json_response(await context.call(_answer, asked))


def _answer(asked: DrawBody) -> dict[str, Any]:
    observer, notes = SILENT.recording()
    drawings = [
        {"content": b64encode(content).decode() if isinstance(content, bytes) else content, "matches": matches}
        for content, matches in (_trees if asked.trees else _dependencies)(asked, observer)
    ]
    return {"version": FORMAT_VERSION, "drawings": drawings, "notes": note_records(notes)}


# A request's strings go only to readers of text, and never to `draw_trees` or its like, which open files.


def _trees(asked: DrawBody, observer: Observer) -> Drawn:
    from nfc_cli.api.tree_drawing import TreeStyle, render_trees, written_trees
    from nfc_cli.reports.trees.terminal import DEFAULT_WIDTH

    def only_tree(text: str) -> Any:
        if len(trees := written_trees(text)) != 1:
            raise ArgumentError(f"give one tree at a time, not {len(trees):,}")
        return trees[0]

    style = TreeStyle(asked.highlight or None, asked.triangles or None, root=asked.root, tags=asked.tags)
    for item in asked.trees:
        if not all(0 <= span.confidence <= 1 for span in item.spans):
            raise ArgumentError("`confidence` must be from 0 to 1")
        before = style.matches
        shown = style.diagram(
            only_tree(item.tree),
            best=only_tree(item.best) if item.best else None,
            confidences={(span.label, span.start, span.end): span.confidence for span in item.spans},
            fixed={(span.label, span.start, span.end) for span in item.spans if span.fixed},
        )
        yield next(render_trees([shown], asked.format, asked.branches, DEFAULT_WIDTH, observer)), style.matches - before


def _dependencies(asked: DrawBody, observer: Observer) -> Drawn:
    from nfc_cli.api.deps_drawing import find_marks, render_arcs
    from nfc_cli.core.conllu.reading import parse_conllu

    for text in asked.conllu:
        if not (sentences := list(parse_conllu(text.replace("\r\n", "\n").split("\n"), "<request>"))):
            raise ArgumentError("an item of `conllu` holds no sentence")
        # Silent, since the search would warn of every label that a short text happens to lack.
        marks = find_marks(asked.highlight or None, sentences, SILENT)
        diagrams = [marks.diagram(place, one, asked.root, asked.tags) for place, one in enumerate(sentences)]
        pieces = list(render_arcs(diagrams, asked.format, asked.branches, observer))
        yield pieces[0] if len(pieces) == 1 else "\n\n".join(pieces), marks.matches


ROUTES = [Route("/api/draw", draw, methods=["POST"])]
