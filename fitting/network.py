"""Learning a network from signals, and choosing its bar."""

import random
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]
from sklearn.neural_network import MLPClassifier  # type: ignore[import-untyped]

from ways.authoring.routing import NONE, Figures, Outcome, Row, figures
from ways.matching.meaning import verdict
from ways.matching.meaning.arrays import np
from ways.matching.meaning.case import Case
from ways.matching.meaning.signals import Signals
from ways.matching.meaning.weights import Network

MEMBERS, UNITS, EPOCHS = 4, 32, 18
MAX_STRAYS = 0.14
MAX_NOISY = {"model": 0.05, "lexical": 0.09}
# A stray costs more on a prompt that needed nothing than beside a way that was wanted.
IDLE_COST = {"model": 3.0, "lexical": 1.5}
IDLE_SHARE = 1 / 3  # of prompts, those that need nothing
TRICKY_SHARE = 0.12  # of those, the ones that a pattern hits


@dataclass(frozen=True)
class Trial:
    """A prompt's signals under a lexicon and a projection that never saw it."""

    group: str
    row: Row
    case: Case
    signals: Signals

    @property
    def is_whole(self) -> bool:
        """Whether the catalog is one as its author wrote it."""
        return ", whole," in self.group


def fit(trials: Sequence[Trial], method: str) -> Network:
    rows, labels, costs = [], [], []
    for trial in trials:
        idle = trial.row.expected == NONE and not trial.row.also_fine
        cost = (IDLE_COST[method] if idle else 1) * (2.5 if trial.is_whole else 1)
        for at, signals in zip(trial.signals.positions, trial.signals.rows(), strict=True):
            way_id = trial.case.ways[at].id
            if way_id == trial.row.expected or not trial.row.allows(way_id):
                rows.append(signals)
                labels.append(way_id == trial.row.expected)
                costs.append(cost)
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


def outcome(trial: Trial, network: Network) -> Outcome:
    case = trial.case
    judged = verdict.decide(case, verdict.score(case, trial.signals, network, "normal"))
    kept = [case.ways[at].id for at in case.hits if case.ways[at].id not in judged.vetoed]
    return Outcome(trial.row, (*judged.fired, *kept))


def measure(trials: Sequence[Trial], network: Network) -> Figures:
    return figures([outcome(trial, network) for trial in trials])


def _typical(trials: Sequence[Trial]) -> list[Trial]:
    """The samples are rich in trigger words in other senses, to learn from. Judge on a plainer mix."""
    needy = [trial for trial in trials if trial.row.expected != NONE]
    idle = [trial for trial in trials if trial.row.expected == NONE]
    random.Random(0).shuffle(idle)
    count = len(needy) * IDLE_SHARE / (1 - IDLE_SHARE)
    tricky = [trial for trial in idle if trial.case.hits][: round(count * TRICKY_SHARE)]
    return [*needy, *tricky, *[trial for trial in idle if not trial.case.hits][: round(count) - len(tricky)]]


def with_bar(network: Network, trials: Sequence[Trial], method: str) -> Network:
    """The lowest bar at which the trials stay within the limits on noise."""
    trials = _typical(trials)
    low, high = 0.05, 0.9
    for _ in range(8):
        middle = (low + high) / 2
        found = measure(trials, replace(network, bar=middle))
        quiet = (found.strays or 0) <= MAX_STRAYS and (found.noisy or 0) <= MAX_NOISY[method]
        low, high = (low, middle) if quiet else (middle, high)
    return replace(network, bar=round(high, 2))
