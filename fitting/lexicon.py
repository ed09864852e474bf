"""Counting terms in the sample prompts."""

import math
from collections import Counter
from collections.abc import Sequence

from fitting.samples import Suite
from ways.authoring.routing import NONE
from ways.matching.meaning import words
from ways.matching.meaning.profile import profile_of
from ways.matching.meaning.words import Lexicon

PRIOR = 2.0  # prompts' worth of belief that a term is neither a sign of need nor of small talk


def fit(suites: Sequence[Suite], talk: Sequence[str]) -> Lexicon:
    rows = [row for suite in suites for row in suite.rows]
    needy = {row.prompt for row in rows if row.expected != NONE}
    idle = {row.prompt for row in rows} - needy
    in_needy, in_idle, in_talk = (
        Counter(term for text in texts for term in set(words.terms(text))) for texts in (needy, idle, talk)
    )
    every = in_needy + in_idle + in_talk
    against = in_idle + in_talk + in_talk
    balance = in_needy.total() / against.total()
    most = math.log((len(needy) + len(idle)) / 3)
    # A term that no prompt has is still no made-up word if a way is described with it.
    described = {term: 0.99 for suite in suites for way in suite.ways for term in profile_of(way).subject}
    return Lexicon(
        described | {term: 1 - math.log(1 + count / 3) / most for term, count in every.items()},
        {term: math.log((in_needy[term] + PRIOR) / (against[term] * balance + PRIOR)) for term in every},
    )
