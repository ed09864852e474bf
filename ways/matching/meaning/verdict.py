"""From signals to probabilities, and from those to what fires and what is vetoed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.matching.match import Found, Match, Miss
from ways.matching.meaning import cues, weights
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import Case, Hit
from ways.matching.meaning.signals import USUAL_SIZE, Signals
from ways.matching.meaning.weights import Network
from ways.matching.request import PromptParts

MAX_FIRED = 3
ODDS = {"low": 2.5, "normal": 1.0, "high": 0.4}  # the bar's odds, against the normal ones
VETO_ODDS = 0.25  # a pattern that hit whole words gets the benefit of the doubt
PART_WORD_VETO_ODDS = 0.7
SAME_PROMPT = 0.85  # nearness at which a prompt is taken to be one of the author's own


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
    if tuple(signals.columns) != network.columns:
        raise ValueError("the weights were fitted to other signals; run `python -m fitting.fit`")
    pull, push = _pull_and_push(signals)
    # The more ways there are, the more of them resemble a prompt by chance.
    crowding = 0.35 * np.log(max(len(case.ways), signals.fewest_ways) / USUAL_SIZE)
    layer = np.maximum(signals.rows() @ network.hidden[:-1] + network.hidden[-1], 0)
    log_odds = layer @ network.output[:-1] + network.output[-1] + pull - push - crowding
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


def decide(case: Case, scores: Mapping[int, Score]) -> Found:
    """The `pattern` hits that stand or are vetoed, then the other ways that fire or nearly do."""
    ranked = sorted(scores, key=lambda at: (-scores[at].probability, at))
    scored_hits = [scores[at] for at in ranked if at in case.hits]
    # Hits beyond the first few are not scored; they stand unless some stronger one has fallen.
    weakest_hit = scored_hits[-1] if scored_hits else Score(0.0, 1.0)
    found = Found()
    for match in case.matches:
        at = case.positions.get(match.way, -1)
        own = scores.get(at, weakest_hit)
        if at in case.hits and _is_vetoed(match.way, case.hits[at], own):
            detail = f'pattern hit "{match.fragment}", but the prompt is about something else'
            found.misses.append(Miss(match.way, "vetoed", detail, own.probability))
        else:
            found.matches.append(match)

    most_matches = len(found.matches) + MAX_FIRED
    for at in (at for at in ranked if at not in case.hits):
        way, probability, bar = case.ways[at], scores[at].probability, scores[at].bar
        if probability < bar:
            found.misses.append(Miss(way, "below the bar", f"the bar is {bar:.2f}", probability, bar))
        elif len(found.matches) < most_matches:
            found.matches.append(Match(way, Trigger.MEANING, "", probability))
        else:
            found.misses.append(Miss(way, "outranked", "other ways fit the prompt better", probability))
    return found


def _is_vetoed(way: Way, hit: Hit, own: Score) -> bool:
    if way.triggers.pattern_strict or not way.triggers.vocabulary:
        return False
    odds = VETO_ODDS if hit.whole else PART_WORD_VETO_ODDS
    return own.disowned or (not hit.beyond_doubt and own.probability < bar_for(own.bar, odds))


def add_failure(
    found: Found, ways: Sequence[Way], request: PromptParts, outline: Floats | None, sensitivity: str
) -> None:
    """`ways` fire if the prompt reports that something is broken. `outline` is the model's, if it ran."""
    detector = weights.load().detectors["lexical" if outline is None else "model"]
    probability = detector.probability(cues.of(request), outline)
    bar = bar_for(detector.bar, ODDS[sensitivity])
    for way in ways:
        if probability >= bar:
            found.matches.append(Match(way, Trigger.FAILURE, "something is broken", probability))
            found.misses = [miss for miss in found.misses if miss.way is not way]
        elif not way.by_meaning and probability >= bar / 2:
            detail = f"as a report of failure; the bar is {bar:.2f}"
            found.misses.append(Miss(way, "below the bar", detail, probability, bar))
