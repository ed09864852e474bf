"""Learning the gate: a logistic regression that tells ordinary prompts from those that need a way."""

from sklearn.linear_model import LogisticRegression

from ways.matching.meaning.arrays import Floats, np, unit
from ways.matching.meaning.encoder import WIDTH


def fit(outlines: Floats, ordinary: list[bool]) -> tuple[Floats, Floats]:
    """The `gate` and the `topic` of the Weights."""
    regression = LogisticRegression(C=3, max_iter=300).fit(outlines, ordinary)
    labels = np.array(ordinary)
    topic = unit(outlines[labels, :WIDTH].mean(axis=0) - outlines[~labels, :WIDTH].mean(axis=0))
    direction = np.append(regression.coef_[0], regression.intercept_)
    return direction.astype(np.float32), topic.astype(np.float32)
