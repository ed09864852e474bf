"""A prompt cut down to the few sentences that are worth the model's time."""

import math
import re
from collections.abc import Container
from dataclasses import dataclass

from ways.matching.meaning import words
from ways.matching.meaning.arrays import Floats, np, unit
from ways.matching.meaning.encoder import Encoder
from ways.matching.meaning.words import Lexicon
from ways.matching.request import ends

EDGE = 700  # characters read at each end of a long prompt
END_SENTENCES = 8  # the distinct sentences, lines and requests that are read at each end
TELLING_SENTENCES = 4  # only the most salient few are matched
MAX_PIECES = 20  # the model takes about 0.15 ms for each
FLUENT_PIECES = 15  # a longer request loses its small words

_URL = re.compile(r"https?://\S+")
_NAME_IN_CODE = re.compile(r"\b[a-z][a-z0-9]*(?:_[a-z0-9]+)+\b")
_BREAK = re.compile(r"(?<=[.!?;])\s+|\s*\n\s*|,? (?:and )?then |, and |,? and also ")


@dataclass(frozen=True)
class Sentence:
    position: int
    text: str
    terms: frozenset[str]
    salience: float


@dataclass(frozen=True)
class Embedded:
    views: Floats  # unit vectors: all that was embedded, then each sentence if there are several
    pieces: Floats  # a unit vector for each word piece
    shares: Floats  # each piece's part in the whole
    outline: Floats  # the whole, then the start and end marks, which keep more of its manner


def read(prose: str, lexicon: Lexicon, subjects: Container[str]) -> list[Sentence]:
    """The most salient first. `subjects` are the terms that the catalog's ways are described in."""
    text = _URL.sub(" ", _without_names(ends(prose, EDGE), subjects))
    parts = [part for part in dict.fromkeys(_BREAK.split(text)) if part]
    del parts[END_SENTENCES:-END_SENTENCES]
    sentences = []
    for position, part in enumerate(parts):
        if terms := frozenset(words.terms(part)):
            sentences.append(Sentence(position, part, terms, _salience(terms, lexicon, subjects)))
    return sorted(sentences, key=lambda sentence: -sentence.salience)


def _without_names(text: str, subjects: Container[str]) -> str:
    """`migration_source` is not about migrations. A name stays if the ways use every word of it."""

    def kept(name: re.Match[str]) -> str:
        return name[0] if all(term in subjects for term in words.terms(name[0])) else "it"

    return _NAME_IN_CODE.sub(kept, text)


def _salience(terms: frozenset[str], lexicon: Lexicon, subjects: Container[str]) -> float:
    worth = math.fsum(lexicon.salience(term) for term in terms)
    worth += math.fsum(lexicon.rarity(term) for term in terms if term in subjects)
    return worth / math.sqrt(len(terms))


def embed(sentences: list[Sentence], encoder: Encoder) -> Embedded:
    """One pass of the model over the most salient sentences that fit."""
    chosen = _fitting(sentences, encoder, whole=True) or _fitting(sentences, encoder, whole=False)
    states = encoder.states([piece for pieces in chosen for piece in pieces])
    inner = states[1:-1] if len(states) > 2 else states
    views = [states.sum(axis=0)]
    if len(chosen) > 1:
        sentence_starts = np.cumsum([0, *map(len, chosen[:-1])])
        views += list(np.add.reduceat(inner, sentence_starts))
    energy = (inner * inner).sum(axis=1)
    whole_and_marks = unit(np.array([views[0], states[0], states[-1]]))
    length = np.float32(np.log(len(states)) / 3)
    return Embedded(
        views=unit(np.array(views)),
        pieces=inner / np.sqrt(energy)[:, None],
        shares=energy / energy.sum(),
        outline=np.append(whole_and_marks, length),
    )


def _fitting(sentences: list[Sentence], encoder: Encoder, whole: bool) -> list[list[int]]:
    """Each chosen sentence's pieces, in the order written. With `whole`, nothing unless all of them fit."""
    chosen: dict[int, list[int]] = {}
    room, dropped = (FLUENT_PIECES, words.FILLER) if whole else (MAX_PIECES, words.GRAMMAR)
    for sentence in sentences[:TELLING_SENTENCES]:
        if chosen and sentence.salience < min(0.0, sentences[0].salience - 1.5):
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
