"""What a CoreNLP client sends: the properties in its URL, and the text in its body."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from email.message import Message
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, unquote_to_bytes

from nfc_cli.core.errors import ArgumentError
from nfc_cli.core.inputs.blocks import Block, Kind
from nfc_cli.core.inputs.formats.text import string_blocks

ANNOTATORS = ("tokenize", "ssplit", "mwt", "pos", "lemma", "parse", "depparse")
FORMATS = ("json", "text", "conll", "conllu")

_FORM = "application/x-www-form-urlencoded"
_FORM_ENCODED = re.compile(rb"(?:(?:data|text)=)?((?>[\w.~*!'()+,;:@/?$=&-]|%[\dA-Fa-f]{2})++)")
_NO_CHARSETS = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined"}  # codecs that are no charsets
_TERMINAL_CODES = str.maketrans("\x1b\x08", "  ")  # nfc would drop them, and the offsets would then be wrong

# CoreNLP takes JSON, a Python dict, and what is left of these once a shell has removed the quotes.
_PROPERTY = re.compile(
    r"""\s*+ u?(['"]?) (?P<name>[\w.-]++) \1 \s*+ [:=] \s*+
    (?: u?"(?P<double>[^"]*+)" | u?'(?P<single>[^']*+)' | \[(?P<list>[^\]]*+)\]
      | (?P<bare>[^,'"]*+ (?> ,(?! \s*+ ['"]?[\w.-]++['"]? \s*+ [:=]) [^,'"]*+ )*) )
    \s*+ (?:,|$)""",
    re.VERBOSE,
)
# These ask for what nfc does anyway, or cannot change the answer.
_HARMLESS = re.compile(
    r"""date | resetDefault | prettyPrint | output\.prettyPrint | enforceRequirements | \w*[sS]erializer
    | (\w+\.)?n?threads | (ner|coref|openie|sutime)\..* | filter""",
    re.VERBOSE,
)
_HARMLESS_OPTIONS = re.compile(r"invertible.*|untokenizable.*|(ptb3Escaping|americanize)=false")
_FILE = re.compile(r".*(model|[fF]ile|[pP]ath|dictionary)|props|serverProperties")
_STOCK_FILE = "edu/stanford/nlp/"
_UNSUPPORTED = re.compile(r"parse\.originalDependencies|output\.columns|ssplit\.\w*[bB]oundary\w*|customAnnotator.*")

_LINE = re.compile(r"[^\r\n]+")
_PARAGRAPH = re.compile(r"\S.*?(?=\n[^\S\n]*+\n|\Z)", re.DOTALL)
_WHOLE = re.compile(r".+", re.DOTALL)
# Among given tokens, a sentence ends at a stop that stands alone, and takes in the closing marks after it.
_GIVEN_END = re.compile(r"(?<!\S)(?:[.。]|[!?！？]++)(?!\S)(?>\s++(?:[)\]}”’»]|''|-R[RSC]B-)(?!\S))*")


@dataclass(frozen=True, slots=True)
class Properties:
    """The properties of a request that nfc follows. `annotators` is None if the request names none."""

    annotators: frozenset[str] | None
    output_format: str
    language: str | None
    has_given_tokens: bool
    is_one_sentence: bool
    has_sentence_lines: bool
    newline_breaks: str | None
    builds_graphs: bool
    has_code_points: bool
    splits_hyphens: bool
    escapes_brackets: bool
    pattern: str | None
    ignored: tuple[str, ...]


@lru_cache(maxsize=32)  # a script sends the same ones with every text
def read_properties(query: bytes) -> Properties:
    """Read a URL's `properties`, and its other parameters as properties too. What nfc cannot do is refused."""
    given = dict(parse_qsl(query.decode(errors="replace"), keep_blank_values=True))
    given |= _as_properties(given.pop("properties", "") or given.pop("props", "{}"))

    def flag(name: str, default: bool = False) -> bool:
        return _choice(given, name, ("true", "false"), str(default).lower()) == "true"

    if given.pop("inputFormat", "text").lower() != "text":
        raise ArgumentError("nfc reads no serialized documents or trees; send the text itself")
    if given.get("outputFormat", "").lower() == "serialized":
        raise ArgumentError(
            "nfc does not write outputFormat serialized; ask for json (in Stanza, output_format='json')"
        )
    tokeniser = given.pop("tokenize.language", "")
    is_whitespace = "whitespace" in (tokeniser.lower(), given.pop("tokenize.class", "").lower()[:10])
    languages = (given.pop("pipelineLanguage", ""), given.pop("lang", ""), tokeniser)
    options = (option.strip() for option in given.pop("tokenize.options", "").split(","))
    for option in (option for option in options if option and not _HARMLESS_OPTIONS.fullmatch(option)):
        name, _, value = option.partition("=")
        given[f"tokenize.options.{name}"] = value or "true"
    return Properties(
        annotators=_annotators(given.pop("annotators", "")),
        output_format=_choice(given, "outputFormat", FORMATS, "json") or "json",
        language=next(
            (one for one in languages if one.lower() not in ("", "default", "unspecified", "whitespace")), None
        ),
        has_given_tokens=flag("tokenize.whitespace") or is_whitespace,
        is_one_sentence=flag("ssplit.isOneSentence"),
        has_sentence_lines=flag("ssplit.eolonly"),
        newline_breaks=_choice(given, "ssplit.newlineIsSentenceBreak", ("always", "never", "two", "two_consecutive")),
        builds_graphs=flag("parse.buildgraphs", True),
        has_code_points=flag("tokenize.codepoint"),
        splits_hyphens=flag("tokenize.options.splitHyphenated", True),
        escapes_brackets=flag(
            "tokenize.options.normalizeParentheses", given.get("tokenize.options.ptb3Escaping") == "true"
        ),
        pattern=given.pop("pattern", None),
        ignored=tuple(_ignored(given)),
    )


def read_text(body: bytes, content_type: str | None) -> str:
    """The body as text. curl labels every body a form, so one is URL-decoded only if it looks URL-encoded."""
    media_type, charset = _media_type(content_type or _FORM)
    if media_type == _FORM and (encoded := _FORM_ENCODED.fullmatch(body)):
        body = unquote_to_bytes(encoded[1].replace(b"+", b" "))
    elif media_type.startswith("multipart/"):
        raise ArgumentError("the body is a multipart form; send the text itself, as text/plain")
    try:
        if codecs.lookup(charset).name in _NO_CHARSETS:
            raise LookupError
        (text := body.decode(charset)).encode()
    except UnicodeError:
        raise ArgumentError(f"the text is not in {charset}; name its charset in the Content-Type header") from None
    except (LookupError, ValueError):
        raise ArgumentError(f"the charset {charset[:40]!r} is unknown; send UTF-8") from None
    return text


def blocks_of(text: str, properties: Properties) -> Iterator[Block]:
    """Cut the text into blocks as the `ssplit` and `tokenize` properties ask. Each block has its offset."""
    text, breaks = text.translate(_TERMINAL_CODES), properties.newline_breaks
    is_split = properties.has_sentence_lines or properties.is_one_sentence
    if not (is_split or properties.has_given_tokens or breaks):
        yield from string_blocks(text)
        return
    if properties.has_sentence_lines or (breaks == "always" and not is_split):
        unit = _LINE
    else:
        unit = _WHOLE if is_split or breaks == "never" else _PARAGRAPH
    kind: Kind = "tokens" if properties.has_given_tokens else "line" if is_split else "paragraph"
    line, counted = 1, 0
    for found in unit.finditer(text):
        start, last = found.span()
        line, counted = line + text.count("\n", counted, start), start
        stops = _GIVEN_END.finditer(text, start, last) if kind == "tokens" and not is_split else ()
        for end in (*(stop.end() for stop in stops), last):
            if text[start:end].strip():
                yield Block(text[start:end].replace("\r", " "), kind, line, start)
            start = end


@lru_cache(maxsize=8)
def _media_type(content_type: str) -> tuple[str, str]:
    header = Message()
    header["content-type"] = content_type
    return header.get_content_type(), header.get_content_charset("utf-8")


def _as_properties(written: str) -> dict[str, str]:
    written = (unquote(written) if written.startswith("%") else written).strip()  # the Java client encodes them twice
    try:
        return {name: _as_text(value) for name, value in json.loads(written).items() if value is not None}
    except (ValueError, AttributeError, RecursionError):
        pass
    inside, properties, place = written.removeprefix("{").removesuffix("}").strip(), {}, 0
    while place < len(inside):
        if not (found := _PROPERTY.match(inside, place)):
            raise ArgumentError('the properties cannot be read; write them as JSON: {"annotators": "tokenize,parse"}')
        items = re.sub(r"['\"]", "", found["list"] or "")
        properties[found["name"]] = (found["double"] or found["single"] or found["bare"] or items).strip()
        place = found.end()
    return properties


def _as_text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _choice(given: dict[str, str], name: str, choices: tuple[str, ...], default: str | None = None) -> str | None:
    if name not in given:
        return default
    if (value := given.pop(name).strip().lower()) not in choices:
        raise ArgumentError(f"{name} takes {', '.join(choices)}, not {value[:40]!r}")
    return value


def _annotators(listed: str) -> frozenset[str] | None:
    names = dict.fromkeys(listed.lower().replace(",", " ").split())
    if lacking := [name for name in names if name not in ANNOTATORS]:
        raise ArgumentError(f"nfc has no annotator {', '.join(lacking):.200}; it has {', '.join(ANNOTATORS)}")
    return frozenset(names) or None


def _ignored(unread: Mapping[str, str]) -> Iterator[str]:
    """The unknown properties to warn of. One that cannot be ignored without making the answer wrong is refused."""
    for name, value in unread.items():
        if _HARMLESS.fullmatch(name):
            continue
        if _FILE.fullmatch(name) and not value.lstrip("/").startswith(_STOCK_FILE):
            raise ArgumentError(f"{name:.80} names a file, which no request may; start the server with --model")
        if _UNSUPPORTED.fullmatch(name) and value.lower() != "false":
            raise ArgumentError(f"nfc cannot follow the property {name:.80}; leave it out")
        yield f"{name:.80}"
