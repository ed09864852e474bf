"""Learning the projection: softmax regression in which each prompt picks its way, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

from fitting.samples import Suite
from ways.authoring.labels import NONE
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.encoder import WIDTH
from ways.matching.meaning.gist import Embedded
from ways.matching.meaning.signals import ALIGNED_WEIGHT, WORD_WEIGHTS
from ways.matching.meaning.vectors import PIECE, SCALE, WayKeys

SHARPNESS = 16.0
DECAY = 0.02  # towards no change. Less suits the ways that were fitted, at the cost of all others.
USUAL_PROMPTS = 4500  # the decay is balanced against this many
STEPS = 80
_CONSTANT = 0.5  # an extra component of each prompt, which makes the map affine
_NO_WAY = 0.6  # the key of no way at all lies along an extra axis


@dataclass(frozen=True)
class Lesson:
    """A row for each prompt; a column for each way and one for none."""

    prompts: Floats
    keys: Floats
    given: Floats  # the rest of a way's strength, so that only what it lacks is learned
    wanted: Floats


def lesson(
    suite: Suite, embedded: Sequence[Embedded], word_scores: Sequence[Floats], keys: WayKeys
) -> Lesson:
    pieces = [found.rows[-found.counts[PIECE] :] for found in keys.vectors.values()]
    starts = np.cumsum([0, *map(len, pieces[:-1])])
    every = np.concatenate(pieces).astype(np.float32) / SCALE
    aligned = np.array([np.maximum.reduceat(every @ e.pieces.T, starts) @ e.shares for e in embedded])
    given = ALIGNED_WEIGHT * aligned + WORD_WEIGHTS @ np.array(word_scores)
    ids = [*(way.id for way in suite.ways), NONE]
    wanted = np.array([[name == row.expected for name in ids] for row in suite.rows])
    excused = np.array([[row.allows(name) for name in ids] for row in suite.rows]) & ~wanted
    parts = (
        np.array([[*found.views[0], _CONSTANT] for found in embedded]),
        np.vstack([np.pad(keys.matrix, ((0, 0), (0, 1))), [0] * WIDTH + [_NO_WAY]]),
        np.pad(given, ((0, 0), (0, 1)), constant_values=0.2) - 2 * excused,
        wanted,
    )
    return Lesson(*(part.astype(np.float32) for part in parts))


def fit(lessons: Sequence[Lesson]) -> tuple[Floats, Floats, Floats]:
    """The `projection`, the `offset` and the `ordinary` of the Weights."""
    identity = np.eye(WIDTH + 1, dtype=np.float32)
    change, speed = np.zeros_like(identity), np.zeros_like(identity)
    for _ in range(STEPS):
        gradient = DECAY * change
        for found in lessons:
            strength = found.prompts @ ((identity + change) @ found.keys.T) + found.given
            odds = np.exp(SHARPNESS * (strength - strength.max(axis=1, keepdims=True)).clip(-2, 0))
            error = odds / odds.sum(axis=1, keepdims=True) - found.wanted
            gradient += SHARPNESS / USUAL_PROMPTS * (found.prompts.T @ error) @ found.keys
        speed = 0.8 * speed - 0.5 * gradient
        change += speed
    return (identity + change)[:-1, :-1], change[-1, :-1] * _CONSTANT, change[:-1, -1].copy()
