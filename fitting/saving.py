"""Writing the file that `weights.load` reads."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from ways.matching.meaning.arrays import Integers, np
from ways.matching.meaning.weights import FILE, Detector, Network, Ordinariness, Projection, Weights


def save(weights: Weights, path: Path = FILE) -> None:
    terms = sorted(weights.lexicon.rarities)
    rarities = [weights.lexicon.rarity(term) for term in terms]
    saliences = [weights.lexicon.salience(term) for term in terms]
    stored: dict[str, Any] = {"terms": _packed(terms), "lexicon": np.array([rarities, saliences], np.float16)}
    stored |= _to_store("projection", weights.projection)
    stored |= _to_store("gate", weights.gate)
    for method, network in weights.networks.items():
        stored |= _to_store(method, network)
        stored[f"{method}-bar"] = network.bar
        stored[f"{method}-columns"] = _packed(network.columns)
    for method, detector in weights.detectors.items():
        name = f"{method}-failure"
        stored |= _to_store(name, detector)
        stored[f"{name}-bar"] = detector.bar
        stored[f"{name}-cues"] = _packed(list(detector.cues))
        stored[f"{name}-odds"] = np.array(list(detector.cues.values()), np.float16)
    np.savez_compressed(path, **stored)


def _to_store(part: str, fitted: Projection | Ordinariness | Network | Detector) -> dict[str, Any]:
    """The part's arrays, with the large ones at half precision."""
    arrays = {}
    for field in fields(fitted):
        value = getattr(fitted, field.name)
        if isinstance(value, np.ndarray):
            precision = np.float16 if value.size > 10_000 else np.float32
            arrays[f"{part}.{field.name}"] = value.astype(precision)
    return arrays


def _packed(words: Sequence[str]) -> Integers:
    return np.frombuffer(" ".join(words).encode(), np.uint8)
