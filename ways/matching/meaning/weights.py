"""What was learned from sample prompts. `python -m fitting.fit` writes the file."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.words import Lexicon

FILE = Path(__file__).with_name("weights.npz")
METHODS = ("model", "lexical")


@dataclass(frozen=True)
class Projection:
    """Moves a prompt's vector towards where the way that it needs would be described."""

    matrix: Floats
    offset: Floats  # counters the ways that are near to every prompt
    ordinary: Floats  # points towards prompts that need no guidance

    def apply(self, vectors: Floats) -> Floats:
        return vectors @ self.matrix + self.offset


@dataclass(frozen=True)
class Gate:
    """How much a prompt resembles those that need no guidance: chat, trivia and small edits."""

    axes: Floats
    centre: Floats
    bank: Floats  # sample prompts of both kinds, along the axes
    votes: Floats
    bias: Floats
    topic: Floats  # a way that points this way is itself about everyday things

    @cached_property
    def _squares(self) -> Floats:
        squares: Floats = (self.bank * self.bank).sum(axis=1)
        return squares

    def ordinary(self, outline: Floats) -> float:
        """About 1 for an ordinary prompt, and -1 for one that needs a way."""
        point = (outline - self.centre) @ self.axes
        nearness = np.exp(2 * (self.bank @ point) - self._squares - point @ point)
        return float(nearness @ self.votes + self.bias[0])


@dataclass(frozen=True)
class Network:
    """One hidden layer, from a way's signals to the log odds that it is wanted."""

    hidden: Floats  # the last row is the bias
    output: Floats  # the last item is the bias
    bar: float  # the probability at which a way fires, at normal sensitivity

    def log_odds(self, signals: Floats) -> Floats:
        layer = np.maximum(signals @ self.hidden[:-1] + self.hidden[-1], 0)
        result: Floats = layer @ self.output[:-1] + self.output[-1]
        return result


@dataclass(frozen=True)
class Weights:
    lexicon: Lexicon
    projection: Projection
    gate: Gate
    networks: dict[str, Network]  # by method


@cache
def load(path: Path = FILE) -> Weights:
    with np.load(path, allow_pickle=False) as file:

        def arrays(prefix: str) -> dict[str, Any]:
            names = (name for name in file.files if name.startswith(f"{prefix}."))
            return {name.partition(".")[2]: file[name].astype(np.float32) for name in names}

        terms = file["terms"].tobytes().decode().split()
        lexicon = Lexicon(*(dict(zip(terms, row, strict=True)) for row in file["lexicon"].tolist()))
        networks = {name: Network(**arrays(name), bar=float(file[f"{name}-bar"])) for name in METHODS}
        return Weights(lexicon, Projection(**arrays("projection")), Gate(**arrays("gate")), networks)


def save(weights: Weights, path: Path = FILE) -> None:
    lexicon = weights.lexicon
    terms = sorted(lexicon.rarities)
    arrays: dict[str, Any] = {
        "terms": np.frombuffer(" ".join(terms).encode(), np.uint8),
        "lexicon": np.array([list(map(of, terms)) for of in (lexicon.rarity, lexicon.salience)], np.float16),
    }
    for prefix, part in ({"projection": weights.projection, "gate": weights.gate} | weights.networks).items():
        for name, value in vars(part).items():
            if name == "bar":
                arrays[f"{prefix}-bar"] = value
            else:
                arrays[f"{prefix}.{name}"] = value.astype(np.float16 if value.size > 10_000 else np.float32)
    np.savez_compressed(path, **arrays)
