"""What was learned from sample prompts. `python -m fitting.fit` writes the file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ways.meaning.arrays import Floats, np
from ways.meaning.words import Lexicon

FILE = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True)
class Projection:
    """Moves a prompt's vector towards where the way that it needs would be described."""

    matrix: Floats
    offset: Floats  # counters the ways that are near to every prompt
    ordinary: Floats  # points towards prompts that need no guidance

    def apply(self, vectors: Floats) -> Floats:
        return vectors @ self.matrix + self.offset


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
    networks: dict[str, Network]  # by method


@cache
def load(path: Path = FILE) -> Weights:
    with np.load(path, allow_pickle=False) as file:
        terms = file["terms"].tobytes().decode().split()
        rarities, saliences = (dict(zip(terms, row, strict=True)) for row in file["lexicon"].tolist())
        matrix = file["matrix"].astype(np.float32)
        networks = {
            name: Network(file[f"{name}_hidden"], file[f"{name}_output"], float(file[f"{name}_bar"]))
            for name in ("model", "lexical")
        }
        return Weights(
            Lexicon(rarities, saliences), Projection(matrix, file["offset"], file["ordinary"]), networks
        )


def save(weights: Weights, path: Path = FILE) -> None:
    lexicon, projection = weights.lexicon, weights.projection
    terms = sorted(lexicon.rarities)
    arrays = {
        "terms": np.frombuffer(" ".join(terms).encode(), np.uint8),
        "lexicon": np.array(
            [list(map(lexicon.rarity, terms)), list(map(lexicon.salience, terms))], np.float16
        ),
        "matrix": projection.matrix.astype(np.float16),
        "offset": projection.offset,
        "ordinary": projection.ordinary,
    }
    for name, network in weights.networks.items():
        arrays |= {f"{name}_{part}": np.asarray(value) for part, value in vars(network).items()}
    np.savez_compressed(path, allow_pickle=False, **arrays)
