"""The evidence for and against each of the few ways that could suit a prompt.

No signal names a way, so what is learned from them holds for any ways.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ways.catalog.way import Way
from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.hit import Hit, examine, searched
from ways.matching.meaning.profile import Profile
from ways.matching.meaning.request import Embedded, Request, read
from ways.matching.meaning.table import Keys, Postings
from ways.matching.meaning.vectors import DESCRIPTION, EXAMPLE, NOT_EXAMPLE, PIECE, SCALE, SECTION, VOCABULARY
from ways.matching.meaning.weights import Weights
from ways.matching.meaning.words import Lexicon

SHORTLIST = 10
MAX_HITS = 16
USUAL_SIZE = 120  # ways; the networks have seen no larger catalog
SAME_SUBJECT = 0.88  # the cosine above which two ways are as good as copies
# A way's strength is its projected cosine plus these multiples of its word scores and its alignment.
WORD_WEIGHTS = np.array([0.03, 0.09, 0.0], np.float32)
ALIGNED_WEIGHT = 0.5


@dataclass(frozen=True)
class Case:
    """A prompt against a catalog. Ways are known by their position in it."""

    ways: Sequence[Way]
    profiles: Sequence[Profile]
    request: Request
    lexicon: Lexicon
    word_scores: Floats  # from Postings.scores
    hits: Mapping[int, Hit]
    eligible: frozenset[str] | None = None
    asked: int | None = None  # scored even if it is far down


@dataclass(frozen=True)
class Signals:
    positions: list[int]
    rows: Floats
    to_example: Floats  # nearness, from 0 to 1
    to_not_example: Floats
    to_way: Floats
    # The model finds a rival for every prompt and so senses a small catalog. Words often find none.
    fewest_ways: int = USUAL_SIZE


def case_for(prompt: str, regex_hits: frozenset[str], postings: Postings, lexicon: Lexicon) -> Case:
    ways, profiles = postings.ways, postings.profiles
    request = read(prompt, lexicon, postings.subjects)
    hit = sorted(postings.positions[name] for name in regex_hits if name in postings.positions)
    text = searched(prompt) if hit else b""
    hits = {at: examine(ways[at], profiles[at], text, len(request.terms), lexicon) for at in hit}
    if hits and not lexicon.looks_english(request.terms):
        hits = {at: replace(found, beyond_doubt=found.whole) for at, found in hits.items()}
    return Case(ways, profiles, request, lexicon, postings.scores(request.terms, lexicon), hits)


def by_words(case: Case, among: Integers) -> Signals:
    head, body, _ = case.word_scores
    strength = 0.3 * head + 0.15 * body
    positions, rivals = _shortlist(case, strength, among[strength[among] > 0], among)
    near = [case.lexicon.overlap(case.request.terms, case.profiles[at].example_terms) for at in positions]
    far = [case.lexicon.overlap(case.request.terms, case.profiles[at].not_example_terms) for at in positions]
    subjects = [frozenset(case.profiles[at].subject) for at in positions]
    alike = [[len(one & other) > 0.6 * len(one | other) for other in subjects] for one in subjects]
    columns = [
        near,
        *_word_columns(case, positions),
        *_standing(case, positions, _contest(case, positions, rivals), strength[positions], alike),
    ]
    return Signals(positions, np.array(columns).T, np.array(near), np.array(far), strength[positions], 3)


def by_model(case: Case, embedded: Embedded, keys: Keys, learned: Weights) -> Signals:
    projection, gate = learned.projection, learned.gate
    # One view at a time: BLAS is several times faster with a vector than with a thin matrix.
    projected = np.array([keys.matrix @ projection.apply(view) for view in embedded.views])
    rough = 0.6 * projected[0] + 0.4 * projected.max(axis=0) + WORD_WEIGHTS @ case.word_scores
    positions, rivals = _shortlist(case, rough, keys.ready, keys.ready)
    if not positions:
        return Signals([], np.zeros(0), np.zeros(0), np.zeros(0), np.zeros(0))

    vectors = [found for at in positions if (found := keys.vectors[at])]
    rows = np.concatenate([found.rows for found in vectors]).astype(np.float32)
    starts = np.cumsum([0, *(count for found in vectors for count in found.counts)])[:-1]
    views = len(embedded.views)
    cosines = np.maximum.reduceat(rows @ np.vstack([embedded.views, embedded.pieces]).T, starts) / SCALE
    cosines = cosines.reshape(len(positions), PIECE + 1, -1)
    nearest = cosines[:, :, :views].max(axis=2).T
    pieces = cosines[:, PIECE, views:]  # each piece of the prompt against its nearest in the way
    aligned = pieces @ embedded.shares
    own = keys.matrix[positions]
    likeness = own @ own.T
    plain = (own @ embedded.views.T).max(axis=1)
    ordinary = embedded.views @ projection.ordinary
    strength = rough[positions] + ALIGNED_WEIGHT * aligned + 0.15 * np.maximum(nearest[EXAMPLE] - plain, 0)
    contest = _contest(case, positions, rivals)
    columns = [
        projected[0, positions],
        projected[:, positions].max(axis=0),
        plain,
        *nearest[[DESCRIPTION, VOCABULARY, SECTION, EXAMPLE]],
        nearest[SECTION] == 0,
        aligned,
        pieces.max(axis=1),
        (pieces * pieces) @ embedded.shares,
        own @ projection.ordinary,
        own @ projection.offset,
        own @ gate.topic,
        np.full(len(positions), gate.ordinary(embedded.outline)),
        np.full(len(positions), embedded.views[0] @ gate.topic),
        np.full(len(positions), ordinary[0]),
        np.full(len(positions), ordinary.min()),
        likeness[range(len(positions)), np.where(contest, strength, -1).argmax(axis=1)],
        *_word_columns(case, positions),
        *_standing(case, positions, contest, strength, (likeness > SAME_SUBJECT).tolist()),
    ]
    return Signals(positions, np.array(columns).T, nearest[EXAMPLE], nearest[NOT_EXAMPLE], plain)


def _shortlist(case: Case, strength: Floats, likely: Integers, among: Integers) -> tuple[list[int], int]:
    """The positions to score, and how many at the front of them are there on merit."""
    ranked = likely[np.argsort(-strength[likely], kind="stable")].tolist()
    allowed = (at for at in ranked if case.eligible is None or case.ways[at].id in case.eligible)
    best = list(islice(allowed, SHORTLIST))
    extra = sorted(case.hits, key=lambda at: (-strength[at], at))[:MAX_HITS]
    extra += [] if case.asked is None else [case.asked]
    return list(dict.fromkeys(best + [at for at in extra if at in among])), len(best)


def _word_columns(case: Case, positions: list[int]) -> list[Floats]:
    request, lexicon = case.request, case.lexicon
    head, body, shared = case.word_scores[:, positions]
    mass = sum(map(lexicon.rarity, sorted(request.terms))) + 0.5
    prompt = (np.log(mass), np.tanh(request.sentences[0].salience / 3), len(request.sentences) > 1)
    each = []
    for at in positions:
        hit = case.hits.get(at)
        evidence = (1, hit.whole, hit.share, hit.rarity) if hit else (0, 0, 0, 0)
        each.append((*prompt, *evidence, bool(case.profiles[at].examples)))
    described = np.array(each, np.float32).reshape(len(positions), 8).T
    return [np.log1p(head), np.log1p(body), np.log1p(shared), shared / mass, body / mass, *described]


def _contest(case: Case, positions: list[int], rivals: int) -> list[list[bool]]:
    """Whom each way is measured against: never a lower layer, so a bundled way cannot silence your own."""
    layers = [case.ways[at].layer.rank for at in positions]
    return [[other < rivals and layer <= own for other, layer in enumerate(layers)] for own in layers]


def _standing(
    case: Case, positions: list[int], contest: list[list[bool]], strength: Floats, alike: list[list[bool]]
) -> list[Floats]:
    """How each way compares with the others. Its own family and copies of it are no competition."""
    ids = [case.ways[at].id + "/" for at in positions]
    values = strength.tolist()
    order = sorted(range(len(positions)), key=lambda other: -values[other])
    floor = 0.25  # what the best of a large catalog scores by chance, for catalogs too small to have one
    rows = []
    for own, value in enumerate(values):
        strangers, above, below = [], floor, floor
        for other in order:
            if other == own or alike[own][other] or not contest[own][other]:
                continue
            if ids[own].startswith(ids[other]):
                above = max(above, values[other])
            elif ids[other].startswith(ids[own]):
                below = max(below, values[other])
            else:
                strangers.append(max(values[other], floor))
        first, second, third, *_ = (*strangers, floor, floor, floor)
        behind = max(first, above, below, value) - value
        rows.append(
            (value, behind, value - first, value - second, value - third, above - floor, below - floor)
        )
    return list(np.array(rows).reshape(len(positions), 7).T)
