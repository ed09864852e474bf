"""Choosing the bars, and measuring on repositories that neither the fit nor the bars have seen."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from fitting import detector, network, real
from fitting.detector import Sample
from fitting.network import Trial
from fitting.real import FOLDS, RealTurn
from fitting.samples import REAL
from ways.authoring.routing import RoutedPrompt
from ways.matching.meaning import verdict
from ways.matching.meaning.case import Case
from ways.matching.meaning.verdict import Score
from ways.matching.meaning.weights import METHODS, Detector, Method, Network

# Each bar is the lowest at which its own fires are this precise.
TOPIC_PRECISION = {"model": 0.842, "lexical": 0.85}
FAILURE_PRECISION = {"model": 0.87, "lexical": 0.85}
_BARS = [hundredths / 100 for hundredths in range(10, 91)]


@dataclass(frozen=True)
class Scored:
    """A real turn, by a network and a detector that were fitted without its repository."""

    turn: RealTurn
    case: Case
    scores: dict[int, Score]
    failure: float

    def by_topic(self, bar: float) -> tuple[str, ...]:
        scores = {at: Score(found.probability, bar, found.disowned) for at, found in self.scores.items()}
        return tuple({match.way.id for match in verdict.decide(self.case, scores).matches})

    def by_failure(self, bar: float) -> tuple[str, ...]:
        return real.failure_ways() if self.failure >= bar else ()


def fit(
    trials: Sequence[Trial], samples: Sequence[Sample], turns: Sequence[RealTurn], method: Method
) -> tuple[Network, Detector]:
    """Prints what may be expected of new repositories. `samples` begins with one for each turn."""
    scored = [found for fold in range(FOLDS) for found in left_out(fold, trials, samples, turns, method)]
    report(scored, method)
    topic_bar, failure_bar = bars(scored, method)
    print(f"  the bars are {topic_bar} for topics and {failure_bar} for failures")
    return (
        replace(network.fit(trials, method), bar=topic_bar),
        replace(detector.fit(samples, method), bar=failure_bar),
    )


def left_out(
    fold: int, trials: Sequence[Trial], samples: Sequence[Sample], turns: Sequence[RealTurn], method: Method
) -> list[Scored]:
    repositories = {turn.repository for turn in turns if turn.fold == fold}
    topics = network.fit([trial for trial in trials if (trial.suite, trial.fold) != (REAL, fold)], method)
    others = [sample for sample in samples if sample.repository not in repositories]
    failures = {name: detector.fit(others, name) for name in METHODS}
    real_trials = [trial for trial in trials if trial.suite == REAL]
    scored = []
    for turn, trial, sample in zip(turns, real_trials, samples, strict=False):
        if turn.fold == fold:
            outline = sample.outline if method == "model" else None
            broken = failures["lexical" if outline is None else "model"].probability(sample.cues, outline)
            scores = verdict.score(trial.case, trial.signals, topics, "normal")
            scored.append(Scored(turn, trial.case, scores, broken))
    return scored


def bars(scored: Sequence[Scored], method: Method) -> tuple[float, float]:
    return (
        _lowest_bar(scored, Scored.by_topic, TOPIC_PRECISION[method]),
        _lowest_bar(scored, Scored.by_failure, FAILURE_PRECISION[method]),
    )


def _lowest_bar(
    scored: Sequence[Scored], fires: Callable[[Scored, float], tuple[str, ...]], precision: float
) -> float:
    def is_precise(bar: float) -> bool:
        outcomes = [RoutedPrompt(found.turn.row, fires(found, bar)) for found in scored]
        return real.quality(outcomes).precision >= precision

    return _BARS[bisect_left(_BARS, True, hi=len(_BARS) - 1, key=is_precise)]


def report(scored: Sequence[Scored], method: Method) -> None:
    """Each fold is judged at bars that were chosen on the others."""
    print(f"{method}, on repositories that were left out:")
    outcomes = []
    for fold in range(FOLDS):
        topic_bar, failure_bar = bars([found for found in scored if found.turn.fold != fold], method)
        own = []
        for found in scored:
            if found.turn.fold == fold:
                fired = {*found.by_topic(topic_bar), *found.by_failure(failure_bar)}
                own.append(RoutedPrompt(found.turn.row, tuple(fired)))
        print(f"  fold {fold}, {len(own)} turns: {real.quality(own)}")
        outcomes += own
    print(f"  all {len(outcomes)} turns: {real.quality(outcomes)}")
    fires = Counter(way_id for outcome in outcomes for way_id in outcome.fired)
    strays = Counter(way_id for outcome in outcomes for way_id in outcome.strays)
    for way_id, count in fires.most_common():
        print(f"    {way_id:44}{count:5} fires{strays[way_id]:5} strays")
