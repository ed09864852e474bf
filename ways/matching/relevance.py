"""How well each of many matched ways fits what is being read, written or asked."""

import math
import os
import re
import time
from collections import Counter
from pathlib import PurePath
from typing import Any
from weakref import WeakKeyDictionary

from ways.base.errors import WaysError
from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching.match import Match

_READ = 4_000  # characters of a text
_PIECES = 32  # that the model reads of it
_PATIENCE = 0.5  # seconds for which one event embeds ways that it meets for the first time
_WORD = re.compile(r"[^\W\d_]{3,}")
_WORDS_WEIGHT = 0.3  # against a cosine
_SPECIFIC_TRIGGER = 0.1  # for any trigger but a bare wildcard
_LANGUAGES = {
    ".c": "c",
    ".cpp": "cpp",
    ".cs": "csharp",
    ".go": "golang",
    ".js": "javascript",
    ".jsx": "react javascript",
    ".kt": "kotlin",
    ".md": "markdown documentation",
    ".py": "python",
    ".rb": "ruby",
    ".rs": "rust",
    ".sh": "shell",
    ".tf": "terraform",
    ".ts": "typescript",
    ".tsx": "react typescript",
}
_words_of: WeakKeyDictionary[Way, tuple[frozenset[str], frozenset[str]]] = WeakKeyDictionary()
_vector_of: WeakKeyDictionary[Way, Any] = WeakKeyDictionary()


def of(matches: list[Match], event: Event, config: Config) -> dict[Way, float]:
    subject = _subject(matches, event)
    scores = _by_words([match.way for match in matches], subject)
    if config.semantic:
        likeliest_first = sorted(scores, key=scores.__getitem__, reverse=True)
        for way, cosine in _cosines(subject, likeliest_first, config).items():
            scores[way] += cosine
    for match in matches:
        if match.score != 1:
            scores[match.way] += _SPECIFIC_TRIGGER
    return scores


def _subject(matches: list[Match], event: Event) -> str:
    file = next((file for match in matches for file in match.files), None)
    if not file:
        call = event.call
        return (event.prompt or call.plan or call.command or call.url or call.output)[:_READ]
    path = PurePath(file.path)
    name = path.relative_to(event.project.root) if path.is_relative_to(event.project.root) else path.name
    text = file.content or _start_of(file.path)
    return f"{_LANGUAGES.get(path.suffix, '')} {name} {text[:_READ]}"


def _start_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(_READ)
    except OSError:
        return ""


def _heading(way: Way) -> str:
    return f"{re.sub(r'[-_/]', ' ', way.id)} {way.triggers.description} {way.triggers.vocabulary}"


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _by_words(ways: list[Way], subject: str) -> dict[Way, float]:
    """A shared word counts for more the fewer of these ways have it, and most in a way's heading."""
    asked = _words(subject)
    shared = {}
    for way in ways:
        if way not in _words_of:
            _words_of[way] = _words(_heading(way)), _words(way.body)
        heading, body = _words_of[way]
        shared[way] = heading & asked, body & asked
    holders = Counter(word for heading, body in shared.values() for word in heading | body)
    rarity = {word: math.log((len(ways) + 1) / count) for word, count in holders.items()}
    totals = {}
    for way, (heading, body) in shared.items():
        length = math.sqrt(len(_words_of[way][1]) + 25) / 5
        totals[way] = 3 * sum(map(rarity.__getitem__, heading)) + sum(map(rarity.__getitem__, body)) / length
    best = max(totals.values(), default=0) or 1
    return {way: _WORDS_WEIGHT * total / best for way, total in totals.items()}


def _cosines(subject: str, ways: list[Way], config: Config) -> dict[Way, float]:
    """Empty with no model. Ways are embedded in the order given, and those left over get no cosine yet."""
    from ways.matching.meaning import arrays, model, vectors  # the model's libraries are slow to import

    files = model.look(config.model)
    if not isinstance(files, model.ModelFiles):
        return {}
    try:
        embedder = vectors.embedder_for(files)
    except WaysError:  # the next prompt reports it
        return {}
    deadline = time.monotonic() + _PATIENCE
    for way in ways:
        if way not in _vector_of and time.monotonic() < deadline:
            rows = embedder.rows(f"{_heading(way)} {way.body[:400]}")
            _vector_of[way] = arrays.unit(rows[0].astype("float32"))
    pieces = embedder.encoder.pieces(subject[: _PIECES * 20])[:_PIECES]
    vector = arrays.unit(embedder.encoder.states(pieces).mean(axis=0))
    return {way: float(_vector_of[way] @ vector) for way in ways if way in _vector_of}
