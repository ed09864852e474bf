"""Learning a network from signals."""

import random
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from fitting.samples import REAL, WHOLE
from ways.authoring.labels import NONE, LabelledPrompt
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import Case
from ways.matching.meaning.signals import Signals
from ways.matching.meaning.weights import Method, Network

MEMBERS, UNITS, EPOCHS = 4, 24, 18
WHOLE_COST = 2.5  # of an error in a catalog as its author wrote it, against one in a made-up catalog
# A stray costs more on a prompt that needed nothing than beside a way that was wanted.
IDLE_COST = {"model": 3.0, "lexical": 1.5}
REAL_STRAY_COST = 3.0
ALSO_RANS = 0.25  # the share that is sampled of the unwanted ways far down a shortlist


@dataclass(frozen=True)
class Trial:
    """A prompt's signals under a lexicon and a projection that never saw it."""

    suite: str
    catalog: str  # how the suite's catalog or prompts were varied
    fold: int
    row: LabelledPrompt
    case: Case
    signals: Signals


def _rows(trials: Sequence[Trial], method: Method) -> Iterator[tuple[Floats, bool, float]]:
    """The signals of each shortlisted way, whether it was wanted, and the cost of being wrong about it."""
    chance = random.Random(0)
    for trial in trials:
        cost = WHOLE_COST if trial.catalog == WHOLE else 1
        stray_cost = cost
        if trial.suite == REAL:
            stray_cost *= REAL_STRAY_COST
        elif trial.row.expected == NONE and not trial.row.also_fine:
            stray_cost *= IDLE_COST[method]
        for rank, (at, signals) in enumerate(zip(trial.signals.positions, trial.signals.rows(), strict=True)):
            way_id = trial.case.ways[at].id
            if way_id == trial.row.expected:
                yield signals, True, cost
            elif trial.row.allows(way_id):
                continue
            elif rank < 3 or at in trial.case.hits:
                yield signals, False, stray_cost
            elif chance.random() < ALSO_RANS:
                yield signals, False, stray_cost / ALSO_RANS


def fit(trials: Sequence[Trial], method: Method) -> Network:
    rows, labels, costs = zip(*_rows(trials, method), strict=True)
    given = np.array(rows, np.float32)
    centre, spread = given.mean(axis=0), given.std(axis=0) + 1e-6
    warnings.simplefilter("ignore", ConvergenceWarning)
    members = [
        MLPClassifier(
            (UNITS,), alpha=0.05, batch_size=512, learning_rate_init=0.003, max_iter=EPOCHS, random_state=n
        )
        for n in range(MEMBERS)
    ]
    for member in members:
        member.fit((given - centre) / spread, labels, sample_weight=costs)
        # Small last steps, or the result would depend on the last few batches.
        member.set_params(warm_start=True, learning_rate_init=0.0002, max_iter=4)
        member.fit((given - centre) / spread, labels, sample_weight=costs)
    # Side by side the members are one wider network, into which the scaling is folded.
    first = np.hstack([member.coefs_[0] for member in members]) / spread[:, None]
    bias = np.hstack([member.intercepts_[0] for member in members]) - centre @ first
    output = [*np.vstack([m.coefs_[1] for m in members])[:, 0], sum(m.intercepts_[1][0] for m in members)]
    columns = next(tuple(trial.signals.columns) for trial in trials if trial.signals.positions)
    return Network(np.vstack([first, bias]), np.array(output) / MEMBERS, bar=0.5, columns=columns)
