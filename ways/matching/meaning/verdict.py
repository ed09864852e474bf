"""From signals to probabilities, and from those to what fires and what is vetoed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ways.matching.meaning.arrays import np
from ways.matching.meaning.signals import USUAL_SIZE, Case, Signals
from ways.matching.meaning.weights import Network

MAX_FIRED = 3
MAX_SCORES = 10
ODDS = {"low": 2.5, "normal": 1.0, "high": 0.4}  # the bar's odds, against the normal ones
VETO_ODDS = 0.25  # a pattern that hit whole words gets the benefit of the doubt
SAME_PROMPT = 0.85  # nearness at which a prompt is taken to be one of the author's own


@dataclass(frozen=True)
class Judgement:
    fired: dict[str, float] = field(default_factory=dict)  # by meaning alone, the most probable first
    vetoed: dict[str, float] = field(default_factory=dict)  # `pattern` hits about something else
    scores: dict[str, float] = field(default_factory=dict)  # the best few, fired or not
    bar: float = 1.0
    method: str = "lexical"  # or model
    problem: str | None = None  # for the person, with the fix


@dataclass(frozen=True)
class Score:
    probability: float
    bar: float
    disowned: bool = False  # the prompt is one of the way's `not_examples`, or nearly


def bar_for(bar: float, odds: float) -> float:
    return bar * odds / (bar * odds + 1 - bar)


def score(case: Case, signals: Signals, network: Network, sensitivity: str) -> dict[int, Score]:
    if not signals.positions:
        return {}
    near, far = signals.to_example, signals.to_not_example
    # The author's own samples are orders rather than evidence, so they are applied here and not learned.
    pull = 20 * np.maximum(near - np.maximum(far, 0.7), 0)
    push = 20 * np.maximum(far - np.maximum(np.maximum(near, np.minimum(signals.to_way, 0.7)), 0.4), 0)
    disowned = (far > SAME_PROMPT) & (far > near)
    # The more ways there are, the more of them resemble a prompt by chance.
    crowding = 0.35 * np.log(max(len(case.ways), signals.fewest_ways) / USUAL_SIZE)
    log_odds = np.where(disowned, -10, network.log_odds(signals.rows) + pull - push - crowding)
    probabilities = 1 / (1 + np.exp(-log_odds.clip(-20, 20)))
    bar = bar_for(network.bar, ODDS[sensitivity])
    found = zip(signals.positions, probabilities.tolist(), disowned.tolist(), strict=True)
    return {at: Score(probability, bar, refused) for at, probability, refused in found}


def decide(case: Case, scores: Mapping[int, Score]) -> tuple[dict[str, float], ...]:
    """What fires, what is vetoed, and the best scores."""
    ranked = sorted(scores.items(), key=lambda item: (-item[1].probability, item[0]))
    fired = [(at, found) for at, found in ranked if found.probability >= found.bar and at not in case.hits]
    vetoed = []
    weakest = next((found for at, found in reversed(ranked) if at in case.hits), Score(0.0, 1.0))
    for at, hit in case.hits.items():
        # Hits beyond the first few are not scored; they stand unless some stronger one has fallen.
        found = scores.get(at, weakest)
        doubted = found.probability < bar_for(found.bar, VETO_ODDS if hit.whole else 0.7)
        if found.disowned or (doubted and not hit.beyond_doubt):
            vetoed.append((at, found))
    return tuple(
        {case.ways[at].id: found.probability for at, found in chosen}
        for chosen in (fired[:MAX_FIRED], vetoed, ranked[:MAX_SCORES])
    )
