"""Counting terms in the sample prompts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fitting.detector import FEWEST_REPOSITORIES
from fitting.real import RealTurn
from fitting.samples import Suite
from ways.authoring.labels import NONE
from ways.matching import request
from ways.matching.meaning import words
from ways.matching.meaning.profile import profile_of
from ways.matching.meaning.words import Lexicon

COUNTED = 150  # characters at each end of a real turn, so that long ones do not drown the rest
PRIOR = 2.0  # prompts' worth of belief that a term is neither a sign of need nor of small talk


def fit(suites: Sequence[Suite], talk: Sequence[str], turns: Sequence[RealTurn]) -> Lexicon:
    rows = [row for suite in suites for row in suite.rows]
    needy = {row.prompt for row in rows if row.expected != NONE}
    idle = {row.prompt for row in rows} - needy
    in_needy, in_idle, in_talk = _counted(needy), _counted(idle), _counted(talk)
    widespread = _widespread(turns)
    for turn in turns:
        counts = in_idle if turn.row.expected == NONE else in_needy
        counts.update(_terms_of(turn) & widespread)
    every = in_needy + in_idle + in_talk
    against = in_idle + in_talk + in_talk
    balance = in_needy.total() / against.total()
    most = math.log((len(needy) + len(idle) + len(turns)) / 3)
    # A term that no prompt has is still no made-up word if a way is described with it.
    described = {term: 0.99 for suite in suites for way in suite.ways for term in profile_of(way).subject}
    return Lexicon(
        described | {term: 1 - math.log(1 + count / 3) / most for term, count in every.items()},
        {term: math.log((in_needy[term] + PRIOR) / (against[term] * balance + PRIOR)) for term in every},
    )


def _counted(prompts: Iterable[str]) -> Counter[str]:
    return Counter(term for prompt in prompts for term in set(words.terms(prompt)))


def _terms_of(turn: RealTurn) -> set[str]:
    return set(words.terms(request.ends(request.read(turn.row.prompt).prose, COUNTED)))


def _widespread(turns: Sequence[RealTurn]) -> set[str]:
    repositories = defaultdict(set)
    for turn in turns:
        for term in _terms_of(turn):
            repositories[term].add(turn.repository)
    return {term for term, found in repositories.items() if len(found) >= FEWEST_REPOSITORIES}
