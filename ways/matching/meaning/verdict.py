"""From signals to probabilities, and from those to what fires and what is vetoed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ways.matching.meaning import cues, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import Case, Hit
from ways.matching.meaning.signals import USUAL_SIZE, Signals
from ways.matching.meaning.weights import Method, Network
from ways.matching.request import PromptParts

MAX_FIRED = 3
MAX_SCORES = 10
ODDS = {"low": 2.5, "normal": 1.0, "high": 0.4}  # the bar's odds, against the normal ones
VETO_ODDS = 0.25  # a pattern that hit whole words gets the benefit of the doubt
PART_WORD_VETO_ODDS = 0.7
SAME_PROMPT = 0.85  # nearness at which a prompt is taken to be one of the author's own


@dataclass(frozen=True)
class Score:
    probability: float
    bar: float
    disowned: bool = False  # the prompt is one of the way's `not_examples`, or nearly


@dataclass(frozen=True)
class Judgement:
    fired: dict[str, float] = field(default_factory=dict)  # by meaning alone, the most probable first
    vetoed: dict[str, float] = field(default_factory=dict)  # `pattern` hits about something else
    scores: dict[str, float] = field(default_factory=dict)  # the best few, fired or not
    disowned: frozenset[str] = frozenset()  # the ways that have the prompt among their `not_examples`
    failure: Score | None = None  # that the prompt reports one
    bar: float = 1.0
    method: Method = "lexical"
    problem: str | None = None  # for the person, with the fix


def bar_for(bar: float, odds: float) -> float:
    return bar * odds / (bar * odds + 1 - bar)


def score(case: Case, signals: Signals, network: Network, sensitivity: str) -> dict[int, Score]:
    if not signals.positions:
        return {}
    if tuple(signals.columns) != network.columns:
        raise ValueError("the weights were fitted to other signals; run `python -m fitting.fit`")
    pull, push = _pull_and_push(signals)
    # The more ways there are, the more of them resemble a prompt by chance.
    crowding = 0.35 * np.log(max(len(case.ways), signals.fewest_ways) / USUAL_SIZE)
    log_odds = network.log_odds(signals.rows()) + pull - push - crowding
    disowned = (signals.to_not_example > SAME_PROMPT) & (signals.to_not_example > signals.to_example)
    log_odds = np.where(disowned, -10, log_odds)
    probabilities = 1 / (1 + np.exp(-log_odds.clip(-20, 20)))
    bar = bar_for(network.bar, ODDS[sensitivity])
    found = zip(signals.positions, probabilities.tolist(), disowned.tolist(), strict=True)
    return {at: Score(probability, bar, is_disowned) for at, probability, is_disowned in found}


def _pull_and_push(signals: Signals) -> tuple[Floats, Floats]:
    """Log odds for being near an example, and against being near a `not_example`.

    The author's own samples are orders rather than evidence, so they are applied here and not learned.
    """
    pulls_from = np.maximum(signals.to_not_example, 0.7)
    pull = 20 * np.maximum(signals.to_example - pulls_from, 0)
    in_favour = np.maximum(signals.to_example, np.minimum(signals.to_way, 0.7))
    pushes_from = np.maximum(in_favour, 0.4)
    push = 20 * np.maximum(signals.to_not_example - pushes_from, 0)
    return pull, push


def decide(case: Case, scores: Mapping[int, Score]) -> Judgement:
    """What fires, what is vetoed, and the best scores. The caller knows the bar and the method."""
    ranked = sorted(scores, key=lambda at: (-scores[at].probability, at))
    fired: dict[str, float] = {}
    weakest_hit = Score(0.0, 1.0)
    for at in ranked:
        found = scores[at]
        if at in case.hits:
            weakest_hit = found
        elif found.probability >= found.bar and len(fired) < MAX_FIRED:
            fired[case.ways[at].id] = found.probability

    vetoed = {}
    for at, hit in case.hits.items():
        # Hits beyond the first few are not scored; they stand unless some stronger one has fallen.
        found = scores.get(at, weakest_hit)
        if _is_vetoed(hit, found):
            vetoed[case.ways[at].id] = found.probability
    shown = ranked[:MAX_SCORES] + [at for at in case.asked if at in scores]
    best = {case.ways[at].id: scores[at].probability for at in shown}
    disowned = frozenset(case.ways[at].id for at in ranked if scores[at].disowned)
    return Judgement(fired, vetoed, best, disowned)


def _is_vetoed(hit: Hit, found: Score) -> bool:
    if found.disowned:
        return True
    if hit.beyond_doubt:
        return False
    odds = VETO_ODDS if hit.whole else PART_WORD_VETO_ODDS
    return found.probability < bar_for(found.bar, odds)


def failure(request: PromptParts, outline: Floats | None, sensitivity: str) -> Score:
    """Whether a prompt reports that something is broken. `outline` is what the model made of it, if run."""
    detector = weights.load().detectors["lexical" if outline is None else "model"]
    return Score(detector.probability(cues.of(request), outline), bar_for(detector.bar, ODDS[sensitivity]))
