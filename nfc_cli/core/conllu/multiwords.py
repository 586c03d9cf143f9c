"""How a treebank turns written tokens into words: `du` is `de le`, and `do` and `n't` are written as one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from unicodedata import normalize

from nfc_cli.core.conllu.sentence import Sentence

Bounds = tuple[int, int]
WrittenToken = tuple[tuple[str, int, int], ...]  # the form, start and end of each of its words


@dataclass(slots=True)
class Segmented:
    """The words of one sentence, with their places in a text. Most are a token each, so tokens are not objects."""

    forms: list[str]
    spans: list[Bounds]  # counted from `offset`, so that a sentence is moved at no cost
    multiwords: Sequence[Bounds] = ()  # the ranges of words that are written as one token
    offset: int = 0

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
    def bounds(self) -> list[Bounds]:
        """The start and end of each word in the text."""
        by = self.offset
        return [(start + by, end + by) for start, end in self.spans] if by else self.spans

    @property
    def start(self) -> int:
        return self.offset + self.spans[0][0]

    @property
    def end(self) -> int:
        return self.offset + self.spans[-1][1]

    def __len__(self) -> int:
        return len(self.forms)

    def shifted(self, by: int) -> "Segmented":
        return Segmented(self.forms, self.spans, self.multiwords, self.offset + by)


@dataclass(frozen=True)
class Contractions:
    """The multiword tokens of a treebank. Keys are in lower case, with straight apostrophes."""

    expansions: dict[str, list[str]]  # forms that more often than not stand for several words
    clitics: tuple[str, ...]  # words that, when they touch the word before, are mostly one token with it

    def applied(self, text: str, pieces: Segmented) -> Segmented:
        """Expand the contractions among a tokeniser's tokens, and attach the clitics."""
        keys = folded("\n".join(pieces.forms)).split("\n")
        if self._keys.isdisjoint(keys):
            return pieces
        forms, bounds = pieces.forms.copy(), pieces.bounds.copy()
        multiwords: list[Bounds] = []
        for index in compress(range(len(keys)), map(self._keys.__contains__, keys)):
            first = at = index + len(forms) - len(keys)
            key, start, after = keys[index], bounds[at][0], at + 1
            if key in self.expansions:
                words = list(expanded(forms[at], self.expansions[key], start))
                forms[at:after], bounds[at:after] = [word[0] for word in words], [word[1:] for word in words]
                after = at + len(words)
            if at and bounds[at - 1][1] == start and key in self.clitics and text[start - 1].isalnum():
                first = multiwords.pop()[0] if multiwords and multiwords[-1][1] == at else at - 1
            if after - first > 1:
                multiwords.append((first, after))
        return Segmented(forms, bounds, multiwords)

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset((*self.expansions, *self.clitics))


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


def folded(form: str) -> str:
    return normalize("NFC", form).lower().replace("’", "'")
