"""One prompt against one catalog, and the few ways that are worth scoring for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ways.catalog.way import Way
from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.gist import Gist, read
from ways.matching.meaning.hit import Hit, examine, searched
from ways.matching.meaning.profile import Profile
from ways.matching.meaning.table import Postings
from ways.matching.meaning.words import Lexicon
from ways.matching.request import PromptParts

SHORTLIST = 10
MAX_HITS = 16


@dataclass(frozen=True)
class Case:
    """A prompt against a catalog. Ways are known by their position in it."""

    ways: Sequence[Way]
    profiles: Sequence[Profile]
    gist: Gist
    lexicon: Lexicon
    word_scores: Floats  # from Postings.scores
    hits: Mapping[int, Hit]
    eligible: frozenset[str] | None = None
    asked: int | None = None  # scored even if it is far down


@dataclass(frozen=True)
class Shortlist:
    positions: list[int]
    on_merit: int  # how many at the front are there for their strength; only these are anyone's rivals


def case_for(
    request: PromptParts,
    regex_hits: frozenset[str],
    postings: Postings,
    lexicon: Lexicon,
    eligible: frozenset[str] | None = None,
) -> Case:
    gist = read(request.prose, lexicon, postings.subjects)
    hits = _examined_hits(request.prose, gist, regex_hits, postings, lexicon)
    word_scores = postings.scores(gist.terms, lexicon)
    return Case(postings.ways, postings.profiles, gist, lexicon, word_scores, hits, eligible)


def _examined_hits(
    prose: str, gist: Gist, regex_hits: frozenset[str], postings: Postings, lexicon: Lexicon
) -> dict[int, Hit]:
    positions = sorted(postings.positions[way_id] for way_id in regex_hits & postings.positions.keys())
    if not positions:
        return {}
    text = searched(prose)
    is_english = lexicon.looks_english(gist.terms)
    hits = {}
    for at in positions:
        hit = examine(postings.ways[at], postings.profiles[at], text, len(gist.terms), lexicon)
        if not is_english:
            hit = replace(hit, beyond_doubt=hit.whole)
        hits[at] = hit
    return hits


def shortlist(case: Case, strength: Floats, likely: Integers, among: Integers) -> Shortlist:
    """The strongest of the `likely` ways, then those `among` the scorable that were hit or asked for."""
    positions = _strongest_eligible(case, strength, likely)
    on_merit = len(positions)
    extras = sorted(case.hits, key=lambda at: (-strength[at], at))[:MAX_HITS]
    if case.asked is not None:
        extras.append(case.asked)
    for at in extras:
        if at not in positions and at in among:
            positions.append(at)
    return Shortlist(positions, on_merit)


def _strongest_eligible(case: Case, strength: Floats, likely: Integers) -> list[int]:
    ranked = likely[np.argsort(-strength[likely], kind="stable")]
    strongest = []
    for at in ranked.tolist():
        if case.eligible is None or case.ways[at].id in case.eligible:
            strongest.append(at)
        if len(strongest) == SHORTLIST:
            break
    return strongest
