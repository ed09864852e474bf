"""What was learned from sample prompts. `python -m fitting.fit` writes the file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.words import Lexicon

FILE = Path(__file__).with_name("weights.npz")
Method: TypeAlias = Literal["model", "lexical"]
METHODS: tuple[Method, ...] = get_args(Method)
ARRAYS = ("projection.matrix", "projection.offset", "projection.ordinary", "gate.direction", "gate.topic")
TRACE_PROBABILITY = 0.75  # of a failure: the least for a pasted stack trace, whatever is written around it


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


@dataclass(frozen=True)
class Weights:
    """An ordinary prompt needs no guidance: it is chat, trivia or a small edit."""

    lexicon: Lexicon
    projection: Floats  # moves a prompt's vector towards where the way that it needs would be described
    offset: Floats  # is added to that, to counter the ways that are near to every prompt
    ordinary: Floats  # points towards ordinary prompts
    gate: Floats  # log odds along the outline that a prompt is ordinary; the last item is the bias
    topic: Floats  # a way that points this way is itself about everyday things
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
        bar, columns = float(stored[f"{method}-bar"]), _words(stored[f"{method}-columns"])
        networks[method] = Network(stored[f"{method}.hidden"], stored[f"{method}.output"], bar, columns)
        name = f"{method}-failure"
        cues = dict(zip(_words(stored[f"{name}-cues"]), stored[f"{name}-odds"].tolist(), strict=True))
        detectors[method] = Detector(cues, stored[f"{name}.direction"], float(stored[f"{name}-bar"]))
    projection, offset, ordinary, gate, topic = (stored[name].astype(np.float32) for name in ARRAYS)
    return Weights(lexicon, projection, offset, ordinary, gate, topic, networks, detectors)


def _words(packed: Integers) -> tuple[str, ...]:
    return tuple(packed.tobytes().decode().split())
