"""Whether a prompt reports that something is broken, whatever it is about."""

from collections.abc import Mapping

from ways.matching.meaning import cues, weights
from ways.matching.meaning.arrays import Floats
from ways.matching.meaning.verdict import ODDS, Score, bar_for
from ways.matching.meaning.weights import Detector, Method
from ways.matching.request import Request

TRACE_PROBABILITY = 0.75  # the least for a pasted stack trace, whatever is written around it


def score(request: Request, outline: Floats | None, sensitivity: str) -> Score:
    """`outline` is what the model made of the prose, if it ran."""
    detectors = weights.load().detectors
    bar = bar_for(detectors[_method(outline)].bar, ODDS[sensitivity])
    return Score(probability(detectors, cues.of(request), outline), bar)


def probability(
    detectors: Mapping[Method, Detector], found: dict[str, float], outline: Floats | None
) -> float:
    learned = detectors[_method(outline)].probability(found, outline)
    if "pasted_trace" in found:
        return max(learned, TRACE_PROBABILITY)
    return learned


def _method(outline: Floats | None) -> Method:
    return "lexical" if outline is None else "model"
