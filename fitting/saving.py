"""Writing the file that `weights.load` reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.weights import ARRAYS, FILE, Weights


def save(weights: Weights, path: Path = FILE) -> None:
    terms = sorted(weights.lexicon.rarities)
    rarities = [weights.lexicon.rarity(term) for term in terms]
    saliences = [weights.lexicon.salience(term) for term in terms]
    stored: dict[str, Any] = {"terms": _packed(terms), "lexicon": np.array([rarities, saliences], np.float16)}
    arrays = (weights.projection, weights.offset, weights.ordinary, weights.gate, weights.topic)
    stored |= zip(ARRAYS, map(_rounded, arrays), strict=True)
    for method, network in weights.networks.items():
        stored[f"{method}.hidden"] = network.hidden.astype(np.float32)
        stored[f"{method}.output"] = network.output.astype(np.float32)
        stored[f"{method}-bar"] = network.bar
        stored[f"{method}-columns"] = _packed(network.columns)
    for method, detector in weights.detectors.items():
        name = f"{method}-failure"
        stored[f"{name}.direction"] = detector.direction.astype(np.float32)
        stored[f"{name}-bar"] = detector.bar
        stored[f"{name}-cues"] = _packed(list(detector.cues))
        stored[f"{name}-odds"] = np.array(list(detector.cues.values()), np.float16)
    np.savez_compressed(path, **stored)


def _rounded(array: Floats) -> Floats:
    """A large one is stored at half precision."""
    return array.astype(np.float16 if array.size > 10_000 else np.float32)


def _packed(words: Sequence[str]) -> Integers:
    return np.frombuffer(" ".join(words).encode(), np.uint8)
