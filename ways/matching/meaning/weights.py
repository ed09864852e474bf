"""What was learned from sample prompts. `python -m fitting.fit` writes the file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.words import Lexicon

FILE = Path(__file__).with_name("weights.npz")
Method: TypeAlias = Literal["model", "lexical"]
METHODS: tuple[Method, ...] = get_args(Method)
TRACE_PROBABILITY = 0.75  # of a failure: the least for a pasted stack trace, whatever is written around it


@dataclass(frozen=True)
class Projection:
    """Moves a prompt's vector towards where the way that it needs would be described."""

    matrix: Floats
    offset: Floats  # counters the ways that are near to every prompt
    ordinary: Floats  # points towards prompts that need no guidance

    def apply(self, vectors: Floats) -> Floats:
        return vectors @ self.matrix + self.offset


@dataclass(frozen=True)
class Ordinariness:
    """How much a prompt resembles those that need no guidance: chat, trivia and small edits."""

    direction: Floats  # the last item is the bias
    topic: Floats  # a way that points this way is itself about everyday things

    def ordinary(self, outline: Floats) -> float:
        """The log odds that a prompt is ordinary."""
        return float(outline @ self.direction[:-1] + self.direction[-1])


@dataclass(frozen=True)
class Detector:
    """Recognises a report of failure."""

    cues: dict[str, float]  # log odds for each, by name
    direction: Floats  # log odds along the outline, if it reads one; the last item is the bias
    bar: float

    def probability(self, cues: dict[str, float], outline: Floats | None) -> float:
        log_odds = sum(self.cues.get(name, 0) * value for name, value in cues.items()) + self.direction[-1]
        if outline is not None:
            log_odds += outline @ self.direction[:-1]
        least = TRACE_PROBABILITY if "pasted_trace" in cues else 0.0
        return max(float(1 / (1 + np.exp(-log_odds))), least)


@dataclass(frozen=True)
class Network:
    """One hidden layer, from a way's signals to the log odds that it is wanted."""

    hidden: Floats  # the last row is the bias
    output: Floats  # the last item is the bias
    bar: float  # the probability at which a way fires, at normal sensitivity
    columns: tuple[str, ...]  # the signals that it was fitted to, in the order of `hidden`'s rows

    def log_odds(self, signals: Floats) -> Floats:
        layer = np.maximum(signals @ self.hidden[:-1] + self.hidden[-1], 0)
        result: Floats = layer @ self.output[:-1] + self.output[-1]
        return result


@dataclass(frozen=True)
class Weights:
    lexicon: Lexicon
    projection: Projection
    gate: Ordinariness
    networks: dict[Method, Network]
    detectors: dict[Method, Detector]


@cache
def load(path: Path = FILE) -> Weights:
    with np.load(path, allow_pickle=False) as file:
        stored = dict(file)
    terms = _words(stored["terms"])
    rarities, saliences = stored["lexicon"].tolist()
    lexicon = Lexicon(dict(zip(terms, rarities, strict=True)), dict(zip(terms, saliences, strict=True)))
    networks, detectors = {}, {}
    for method in METHODS:
        bar = float(stored[f"{method}-bar"])
        columns = _words(stored[f"{method}-columns"])
        networks[method] = Network(**_arrays_of(method, stored), bar=bar, columns=columns)
        name = f"{method}-failure"
        cues = dict(zip(_words(stored[f"{name}-cues"]), stored[f"{name}-odds"].tolist(), strict=True))
        detectors[method] = Detector(cues, **_arrays_of(name, stored), bar=float(stored[f"{name}-bar"]))
    projection = Projection(**_arrays_of("projection", stored))
    gate = Ordinariness(**_arrays_of("gate", stored))
    return Weights(lexicon, projection, gate, networks, detectors)


def _arrays_of(part: str, stored: dict[str, Any]) -> dict[str, Any]:
    arrays = {}
    for name, array in stored.items():
        if name.startswith(f"{part}."):
            arrays[name.removeprefix(f"{part}.")] = array.astype(np.float32)
    return arrays


def _words(packed: Integers) -> tuple[str, ...]:
    return tuple(packed.tobytes().decode().split())
