"""Learning the gate: a support vector machine that tells ordinary prompts from those that need a way."""

from sklearn.decomposition import PCA  # type: ignore[import-untyped]
from sklearn.svm import SVC  # type: ignore[import-untyped]

from ways.matching.meaning.arrays import Floats, np, unit
from ways.matching.meaning.encoder import WIDTH
from ways.matching.meaning.weights import Gate

COMPONENTS = 160


def fit(outlines: Floats, ordinary: list[bool]) -> Gate:
    reduction = PCA(COMPONENTS, random_state=0).fit(outlines)
    axes = reduction.components_.T
    reduced = (outlines - reduction.mean_) @ axes
    scale = (COMPONENTS * reduced.var()) ** -0.5
    machine = SVC(C=2, gamma=1.0).fit(reduced * scale, ordinary)
    labels = np.array(ordinary)
    topic = unit(outlines[labels, :WIDTH].mean(axis=0) - outlines[~labels, :WIDTH].mean(axis=0))
    parts = (
        axes * scale,
        reduction.mean_,
        machine.support_vectors_,
        machine.dual_coef_[0],
        machine.intercept_,
        topic,
    )
    return Gate(*(part.astype(np.float32) for part in parts))
