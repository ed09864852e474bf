"""A prompt cut down to the few sentences that are worth the model's time."""

import re
from collections.abc import Container
from dataclasses import dataclass

from ways.matching.meaning import words
from ways.matching.meaning.arrays import Floats, np, unit
from ways.matching.meaning.encoder import Encoder
from ways.matching.meaning.words import Lexicon

EDGE = 700  # characters read at each end of a long prompt
MAX_SENTENCES = 16
MAX_PIECES = 20  # the model takes about 0.15 ms for each
FLUENT_PIECES = 15  # a longer request loses its small words

_FENCE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_URL = re.compile(r"https?://\S+")
_BREAK = re.compile(r"(?<=[.!?])\s+|\s*\n\s*")
_PLAIN_WORD = re.compile(r"[(\"']?[^\W\d_][a-z'\N{RIGHT SINGLE QUOTATION MARK}-]*[)\"',.:;!?]*")
_MACHINE_LINE = re.compile(r"\W*\d+[-:/]\d+|\[|at \S+ ?\(|File \"|(?:DEBUG|INFO|WARN|WARNING|ERROR|TRACE)\b")


@dataclass(frozen=True)
class Sentence:
    position: int
    text: str
    terms: frozenset[str]
    salience: float


@dataclass(frozen=True)
class Request:
    sentences: tuple[Sentence, ...]  # the most salient first
    terms: frozenset[str]


@dataclass(frozen=True)
class Embedded:
    views: Floats  # unit vectors: all that was embedded, then each sentence if there are several
    pieces: Floats  # a unit vector for each word piece
    shares: Floats  # each piece's part in the whole
    outline: Floats  # the whole, then the start and end marks, which keep more of its manner


def read(prompt: str, lexicon: Lexicon, subjects: Container[str]) -> Request:
    """`subjects` are the terms that the catalog's ways are described in."""
    text = _ends(prompt)
    prose = _URL.sub(" ", _FENCE.sub("\n", text))
    parts = list(dict.fromkeys(filter(None, _BREAK.split(prose if prose.strip() else text))))
    if len(parts) > MAX_SENTENCES:
        del parts[MAX_SENTENCES // 2 : -MAX_SENTENCES // 2]
    # Pasted output counts only when the person wrote nothing around it.
    if len(parts) > 2:
        parts = [part for part in parts if _is_prose(part)] or parts
    sentences = []
    for position, part in enumerate(parts):
        if found := frozenset(words.terms(part)):
            worth = (
                lexicon.salience(term) + (term in subjects) * lexicon.rarity(term) for term in sorted(found)
            )
            sentences.append(Sentence(position, part, found, sum(worth) / len(found) ** 0.5))
    sentences.sort(key=lambda sentence: -sentence.salience)
    return Request(tuple(sentences), frozenset().union(*(s.terms for s in sentences[:4])))


def _ends(prompt: str) -> str:
    if len(prompt) <= 2 * EDGE:
        return prompt
    start, end = prompt[:EDGE], prompt[-EDGE:]
    # A line that was cut in two no longer looks like what it was, and a fence may be left open or shut.
    start, end = start.rpartition("\n")[0] or start, end.partition("\n")[2].strip() or end
    opened, closed = start.count("```") % 2, end.count("```") % 2
    return "\n".join((start, "```" * opened, "```" * closed, end))


def _is_prose(part: str) -> bool:
    written = part.split()
    plain = sum(1 for word in written if _PLAIN_WORD.fullmatch(word))
    return plain >= 0.5 * len(written) and not _MACHINE_LINE.match(part)


def embed(request: Request, encoder: Encoder) -> Embedded:
    """One pass of the model over the most salient sentences that fit."""
    chosen = _fitting(request, encoder, words.FILLER, whole=True) or _fitting(request, encoder, words.GRAMMAR)
    states = encoder.states([piece for pieces in chosen for piece in pieces])
    inner = states[1:-1] if len(states) > 2 else states
    views = [states.sum(axis=0)]
    if len(chosen) > 1:
        views += list(np.add.reduceat(inner, np.cumsum([0, *map(len, chosen[:-1])])))
    energy = (inner * inner).sum(axis=1)
    outline = np.append(
        unit(np.array([views[0], states[0], states[-1]])), np.float32(np.log(len(states)) / 3)
    )
    return Embedded(unit(np.array(views)), inner / np.sqrt(energy)[:, None], energy / energy.sum(), outline)


def _fitting(
    request: Request, encoder: Encoder, dropped: frozenset[str], whole: bool = False
) -> list[list[int]]:
    """Each chosen sentence's pieces, in the order written. With `whole`, nothing unless all of them fit."""
    chosen: dict[int, list[int]] = {}
    room = FLUENT_PIECES if whole else MAX_PIECES
    for sentence in request.sentences[:4]:
        if chosen and sentence.salience < min(0.0, request.sentences[0].salience - 1.5):
            break
        pieces = encoder.pieces(words.without(sentence.text, dropped))
        if len(pieces) > room:
            if whole:
                return []
            if room < MAX_PIECES // 2:
                continue
            pieces = pieces[: room // 2] + pieces[-(room - room // 2) :]
        if pieces:
            chosen[sentence.position] = pieces
            room -= len(pieces)
    return [chosen[position] for position in sorted(chosen)]
