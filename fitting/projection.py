"""Learning the projection: softmax regression in which each prompt picks its way, or none."""

from collections.abc import Sequence

from fitting.samples import Suite
from ways.authoring.routing import NONE
from ways.meaning.arrays import Floats, np
from ways.meaning.encoder import WIDTH
from ways.meaning.weights import Projection

SHARPNESS = 20.0
DECAY = 0.035  # towards no change. Less suits the ways that were fitted, at the cost of all others.
STEPS = 80


def fit(suites: Sequence[Suite], prompts: Sequence[Floats], keys: Sequence[Floats]) -> Projection:
    """`prompts` and `keys` hold each suite's vectors."""
    labels = [_labels(suite) for suite in suites]
    inputs = [np.hstack([found, np.full((len(found), 1), 0.5, np.float32)]) for found in prompts]
    total = sum(map(len, prompts))
    identity = np.eye(WIDTH + 1, dtype=np.float32)
    # The last row is the offset, and the last column scores the choice of no way at all.
    change, speed = np.zeros_like(identity), np.zeros_like(identity)
    for _ in range(STEPS):
        gradient = DECAY * change
        for given, own, (wanted, excused) in zip(inputs, keys, labels, strict=True):
            choices = np.vstack([np.pad(own, ((0, 0), (0, 1))), identity[-1] * 0.6])
            odds = np.exp(SHARPNESS * given @ ((identity + change) @ choices.T) - 8) * ~excused
            error = odds / odds.sum(axis=1, keepdims=True) - wanted
            gradient += SHARPNESS / total * (given.T @ error) @ choices
        speed = 0.8 * speed - 0.4 * gradient
        change += speed
    return Projection((identity + change)[:-1, :-1], change[-1, :-1] * 0.5, change[:-1, -1].copy())


def _labels(suite: Suite) -> tuple[Floats, "np.typing.NDArray[np.bool_]"]:
    ids = [*(way.id for way in suite.ways), NONE]
    wanted = np.array([[name == row.expected for name in ids] for row in suite.rows])
    allowed = np.array([[row.allows(name) for name in ids] for row in suite.rows])
    return wanted.astype(np.float32), allowed & ~wanted
