"""Learning to recognise a report of failure: a logistic regression over its cues and its outline."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.sparse import hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from fitting.real import RealTurn, failure_ways
from fitting.samples import DATA
from ways.matching import request
from ways.matching.meaning import cues
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.encoder import WIDTH
from ways.matching.meaning.weights import Detector, Method

OUTLINE_WIDTH = 3 * WIDTH + 1  # of `Embedded.outline`
FEWEST_REPOSITORIES = 3  # a rarer word or pair of words is one project's own, and is not kept
OUTLINE_SCALE = 0.67
FREEDOM = 2.25  # the inverse of the penalty on large weights
DOUBTFUL_WEIGHT = 0.4  # of a turn for which the failure's way would merely be no nuisance
WRITTEN_WEIGHT = 3.0


@dataclass(frozen=True)
class Sample:
    cues: dict[str, float]
    outline: Floats | None
    broken: bool
    weight: float
    repository: str = ""


def written() -> list[tuple[str, bool]]:
    """Our own prompts in many languages, each with whether it reports a failure."""
    prompts = []
    for line in (DATA / "failures.tsv").read_text().splitlines()[1:]:
        broken, other = line.split("\t")
        prompts += [(broken, True), (other, False)]
    return prompts


def of_written(prompt: str, broken: bool, outline: Floats | None) -> Sample:
    return Sample(cues.of(request.read(prompt)), outline, broken, WRITTEN_WEIGHT)


def of_turn(turn: RealTurn, outline: Floats | None) -> Sample:
    broken = turn.reports_failure or turn.row.expected in failure_ways()
    doubtful = not broken and any(map(turn.row.allows, failure_ways()))
    found = cues.of(request.read(turn.row.prompt))
    return Sample(found, outline, broken or doubtful, DOUBTFUL_WEIGHT if doubtful else 1.0, turn.repository)


def fit(samples: Sequence[Sample], method: Method) -> Detector:
    named = {name for sample in samples for name in sample.cues if not name.startswith("+")}
    kept = _widespread(samples) | named
    vectorizer = DictVectorizer()
    given = vectorizer.fit_transform(
        {name: value for name, value in sample.cues.items() if name in kept} for sample in samples
    )
    if method == "model":
        blank = np.zeros(OUTLINE_WIDTH, np.float32)
        outlines = np.array([blank if sample.outline is None else sample.outline for sample in samples])
        given = hstack([given, outlines * OUTLINE_SCALE]).tocsr()
    regression = LogisticRegression(C=FREEDOM, max_iter=300)
    regression.fit(given, [sample.broken for sample in samples], [sample.weight for sample in samples])
    names = vectorizer.feature_names_
    of_cues, of_outline = np.split(regression.coef_[0], [len(names)])
    direction = np.append(of_outline * OUTLINE_SCALE, regression.intercept_).astype(np.float32)
    return Detector(dict(zip(names, of_cues.tolist(), strict=True)), direction, bar=0.5)


def _widespread(samples: Sequence[Sample]) -> set[str]:
    repositories = defaultdict(set)
    for sample in samples:
        for name in sample.cues:
            repositories[name].add(sample.repository)
    return {name for name, found in repositories.items() if len(found) >= FEWEST_REPOSITORIES}
