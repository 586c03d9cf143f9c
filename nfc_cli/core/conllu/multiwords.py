"""How a treebank turns written tokens into words: `du` is `de le`, and `do` and `n't` are written as one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

from nfc_cli.core.conllu.sentence import Sentence

Bounds = tuple[int, int]
WrittenToken = tuple[tuple[str, int, int], ...]  # the form, start and end of each of its words


@dataclass(slots=True)
class Segmented:
    """The words of one sentence, with their places in a text. Most are a token each, so tokens are not objects."""

    forms: list[str]
    bounds: list[Bounds]
    multiwords: Sequence[Bounds] = ()  # the ranges of words that are written as one token

    @classmethod
    def of(cls, tokens: Iterable[WrittenToken]) -> "Segmented":
        words: list[tuple[str, int, int]] = []
        multiwords = []
        for token in tokens:
            if len(token) > 1:
                multiwords.append((len(words), len(words) + len(token)))
            words += token
        return cls([word[0] for word in words], [word[1:] for word in words], multiwords)

    def tokens(self) -> list[WrittenToken]:
        tokens: list[WrittenToken] = [((form, *span),) for form, span in zip(self.forms, self.bounds, strict=True)]
        for first, after in reversed(self.multiwords):
            tokens[first:after] = [sum(tokens[first:after], ())]
        return tokens

    @property
    def start(self) -> int:
        return self.bounds[0][0]

    @property
    def end(self) -> int:
        return self.bounds[-1][1]

    def __len__(self) -> int:
        return len(self.forms)

    def shifted(self, by: int) -> "Segmented":
        if not by:
            return self
        return Segmented(self.forms, [(start + by, end + by) for start, end in self.bounds], self.multiwords)


@dataclass(frozen=True, slots=True)
class Contractions:
    """The multiword tokens of a treebank. Keys are in lower case, with straight apostrophes."""

    expansions: dict[str, list[str]]  # forms that more often than not stand for several words
    clitics: tuple[str, ...]  # words that, when they touch the word before, are mostly one token with it

    def applied(self, text: str, pieces: Segmented) -> Segmented:
        """Expand the contractions among a tokeniser's tokens, and attach the clitics."""
        keys = list(map(folded, pieces.forms))
        if self.expansions.keys().isdisjoint(keys) and set(self.clitics).isdisjoint(keys):
            return pieces
        tokens: list[WrittenToken] = []
        for form, key, (start, end) in zip(pieces.forms, keys, pieces.bounds, strict=True):
            words = self.expansions.get(key)
            token = tuple(expanded(form, words, start)) if words else ((form, start, end),)
            if tokens and tokens[-1][-1][2] == start and key in self.clitics and text[start - 1].isalnum():
                token = tokens.pop() + token
            tokens.append(token)
        return Segmented.of(tokens)


def expanded(form: str, words: Sequence[str], start: int) -> Iterator[tuple[str, int, int]]:
    """The words of a token at `start`, with its capitals. Each has its own stretch if they spell the token."""
    if "".join(words) == folded(form) and len(form) == len(folded(form)):
        first = 0
        for word in words:
            yield form[first : first + len(word)], start + first, start + first + len(word)
            first += len(word)
        return
    if len(words) > 1 and form[0].isupper():
        is_upper = len(form) > 1 and form.isupper()
        words = [word.upper() for word in words] if is_upper else [words[0].capitalize(), *words[1:]]
    yield from ((word, start, start + len(form)) for word in words)


def learn_contractions(sentences: Sequence[Sentence]) -> Contractions:
    readings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    inside: Counter[str] = Counter()  # how much more often a word that touches the last is in its token than not
    for sentence in sentences:
        keys, starts = [folded(word.form) for word in sentence.words], {one.start: one for one in sentence.multiwords}
        position, touches = 0, False
        while position < len(keys):
            token, end = starts.get(position) or sentence.words[position], position + 1
            if position in starts:
                end = starts[position].end
            words = tuple(keys[position:end])
            readings[folded(token.form)][words] += 1
            if "".join(words) == folded(token.form):
                inside.update(words[1:])
            inside[words[0]] -= touches
            position, touches = end, "SpaceAfter=No" in token.misc and token.form[-1:].isalnum()
    usual = {form: counts.most_common(1)[0][0] for form, counts in readings.items()}
    return Contractions(
        {form: list(words) for form, words in sorted(usual.items()) if len(words) > 1},
        tuple(sorted(word for word, lead in inside.items() if lead > 0)),
    )


@lru_cache(maxsize=50_000)
def folded(form: str) -> str:
    return normalize("NFC", form).lower().replace("’", "'")
