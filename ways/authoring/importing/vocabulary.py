"""The words that a rule is about, so that its description can match by meaning."""

import re
from collections import Counter

SIZE = 16

_EMPTY_WORDS = frozenset(
    """about above after again against all also always and any apply are avoid based because been before
    being best better between both but can cannot code could cursor cursorrules does don each either else
    ensure every example examples expert file files first follow following for from general good guide
    guideline guidelines has have here how however include including instead instruction instructions into
    its just keep like make many may more most must need needed needs never new not note off once one only
    other our out over own per please possible practice practices prefer project proper rather rule rules
    same see shall should since some such sure than that the their them then there these they this those
    through too two under unless until upon use used uses using very via want was well were what when
    whenever where whether which while who why will with within without work working would write you your
    """.split()  # noqa: SIM905
)


def derive(description: str, body: str) -> str:
    """The most frequent words, where the description counts for most and headings come next."""
    prose = re.sub(r"https?://\S+", " ", " ".join(body.split("```")[::2]))
    headings = " ".join(re.findall(r"(?m)^#+ (.*)", prose))
    weights: Counter[str] = Counter()
    for text, weight in ((description, 4), (headings, 2), (prose, 1)):
        for word in re.findall(r"[^\W\d_][^\W_]*+(?:[.-][^\W_]++)*+(?:\+\+|#)?", text.lower()):
            if word not in _EMPTY_WORDS and 2 < len(word) <= 30:
                weights[word] += weight
    return " ".join(word for word, _ in weights.most_common(SIZE)) or description
