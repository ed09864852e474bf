"""The evidence for and against each of the few ways that could suit a prompt.

No signal names a way, so what is learned from them holds for any ways. Each signal is a named column
with a value for each shortlisted way. The weights store the names that they were fitted to.
"""

from dataclasses import dataclass
from typing import TypeAlias

from ways.matching.meaning import standing
from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.case import Case, shortlist
from ways.matching.meaning.gist import Embedded
from ways.matching.meaning.hit import Hit
from ways.matching.meaning.table import WayKeys
from ways.matching.meaning.vectors import (
    DESCRIPTION,
    EXAMPLE,
    KINDS,
    NOT_EXAMPLE,
    PIECE,
    SCALE,
    SECTION,
    VOCABULARY,
)
from ways.matching.meaning.weights import Weights

USUAL_SIZE = 120  # ways; the networks have seen no larger catalog
# The model finds a rival for every prompt and so senses a small catalog. Words often find none.
FEWEST_WAYS_BY_WORDS = 3
SAME_SUBJECT = 0.88  # the cosine above which two ways are as good as copies
NEAR_SUBJECT = 0.6  # and above which they cover the same ground
SAME_TERMS = 0.6  # likewise, the share of their terms that they have in common
# A way's strength is its projected cosine plus these multiples of its word scores, of its alignment,
# and of how much nearer the prompt is to one of its examples than to the whole way.
WORD_WEIGHTS = np.array([0.03, 0.09, 0.0], np.float32)
ALIGNED_WEIGHT = 0.5
EXAMPLE_WEIGHT = 0.15
_NO_HIT = Hit()

Columns: TypeAlias = dict[str, Floats]


@dataclass(frozen=True)
class Signals:
    positions: list[int]
    columns: Columns
    to_example: Floats  # nearness, from 0 to 1
    to_not_example: Floats
    to_way: Floats
    fewest_ways: int = USUAL_SIZE  # a smaller catalog is scored as one of this size

    def rows(self) -> Floats:
        """A row for each shortlisted way."""
        return np.array(list(self.columns.values())).T


NO_SIGNALS = Signals([], {}, np.zeros(0), np.zeros(0), np.zeros(0))


def by_words(case: Case, among: Integers) -> Signals:
    head, body, _ = case.word_scores
    rough = 0.3 * head + 0.15 * body
    sharing_a_word = among[rough[among] > 0]
    listed = shortlist(case, rough, sharing_a_word, among)
    positions = listed.positions
    if not positions:
        return NO_SIGNALS

    terms, overlap = case.gist.terms, case.lexicon.overlap
    profiles = [case.profiles[at] for at in positions]
    to_example = np.array([overlap(terms, profile.example_terms) for profile in profiles])
    to_not_example = np.array([overlap(terms, profile.not_example_terms) for profile in profiles])
    strength = rough[positions]
    columns = {
        "nearest_example": to_example,
        **_word_columns(case, positions),
        **standing.columns(case, listed, strength, _alike_in_words(case, positions)),
    }
    return Signals(positions, columns, to_example, to_not_example, strength, FEWEST_WAYS_BY_WORDS)


def by_model(case: Case, embedded: Embedded, keys: WayKeys, learned: Weights) -> Signals:
    # One view at a time: BLAS is several times faster with a vector than with a thin matrix.
    projected = np.array([keys.matrix @ learned.projection.apply(view) for view in embedded.views])
    whole_prompt, best_view = projected[0], projected.max(axis=0)
    rough = 0.6 * whole_prompt + 0.4 * best_view + WORD_WEIGHTS @ case.word_scores
    listed = shortlist(case, rough, keys.ready, keys.ready)
    positions = listed.positions
    if not positions:
        return NO_SIGNALS

    way_keys = keys.matrix[positions]
    to_way = (way_keys @ embedded.views.T).max(axis=1)
    nearest, pieces = _cosines(embedded, keys, positions)
    aligned = pieces @ embedded.shares
    example_lead = np.maximum(nearest[EXAMPLE] - to_way, 0)
    strength = rough[positions] + ALIGNED_WEIGHT * aligned + EXAMPLE_WEIGHT * example_lead

    likeness = way_keys @ way_keys.T
    alike = _alike(case, positions, likeness)
    leader = strength.argmax()
    # A way that answers other words than the leader does is a second request, and no runner-up.
    beyond_leader = np.maximum(pieces - pieces[leader], 0)
    columns = {
        "projected_whole_prompt": whole_prompt[positions],
        "projected_best_view": best_view[positions],
        "nearness_to_way": to_way,
        "nearest_description": nearest[DESCRIPTION],
        "nearest_vocabulary": nearest[VOCABULARY],
        "nearest_section": nearest[SECTION],
        "nearest_example": nearest[EXAMPLE],
        "has_no_section": nearest[SECTION] == 0,
        "pieces_aligned": aligned,
        "best_piece": pieces.max(axis=1),
        "pieces_aligned_squared": (pieces * pieces) @ embedded.shares,
        **_ordinariness_columns(way_keys, embedded, learned),
        "likeness_to_leader": likeness[leader],
        "pieces_beyond_leader": beyond_leader @ embedded.shares,
        "best_piece_beyond_leader": beyond_leader.max(axis=1),
        "lead_in_best_view": _lead_in_best_view(projected[:, positions]),
        **_word_columns(case, positions),
        **standing.columns(case, listed, strength, alike),
    }
    return Signals(positions, columns, nearest[EXAMPLE], nearest[NOT_EXAMPLE], to_way)


def _alike(case: Case, positions: list[int], likeness: Floats) -> standing.Pairs:
    """Copies are no rivals. Nor may a lower layer's way silence your own on the same subject."""
    ranks = np.array([case.ways[at].layer.rank for at in positions])
    other_is_lower = ranks > ranks[:, None]
    alike: standing.Pairs = (likeness > np.where(other_is_lower, NEAR_SUBJECT, SAME_SUBJECT)).tolist()
    return alike


def _lead_in_best_view(by_view: Floats) -> Floats:
    """How far each way is ahead of the runner-up, or behind the first, in the sentence that suits it best."""
    floor = np.full((len(by_view), 1), standing.FLOOR, by_view.dtype)
    ranked = np.sort(np.concatenate([by_view, floor], axis=1))
    first, second = ranked[:, -1:], ranked[:, -2:-1]
    lead: Floats = (by_view - np.where(by_view == first, second, first)).max(axis=0)
    return lead


def _cosines(embedded: Embedded, keys: WayKeys, positions: list[int]) -> tuple[Floats, Floats]:
    """Two tables of best cosines.

    By kind of text, then way: the nearest text of that kind to any view of the prompt.
    By way, then word piece of the prompt: the nearest of the way's own pieces.
    """
    prompt_rows = np.concatenate([embedded.views, embedded.pieces])
    blocks = []
    group_sizes: list[int] = []
    for at in positions:
        vectors = keys.vectors[at]
        assert vectors, "only embedded ways are shortlisted"
        # A way at a time: all of their rows as floats would take a megabyte of fresh pages.
        blocks.append(vectors.rows.astype(np.float32) @ prompt_rows.T)
        group_sizes += vectors.counts
    group_starts = np.cumsum([0, *group_sizes[:-1]])
    best = np.maximum.reduceat(np.concatenate(blocks), group_starts) / SCALE
    best = best.reshape(len(positions), KINDS, -1)
    views = len(embedded.views)
    return best[:, :, :views].max(axis=2).T, best[:, PIECE, views:]


def _ordinariness_columns(way_keys: Floats, embedded: Embedded, learned: Weights) -> Columns:
    """How much each way, and the prompt, resemble the chat and small edits that need no guidance."""
    projection, gate = learned.projection, learned.gate
    count = len(way_keys)
    views_ordinary = embedded.views @ projection.ordinary
    return {
        "way_ordinary": way_keys @ projection.ordinary,
        "way_offset": way_keys @ projection.offset,
        "way_everyday_topic": way_keys @ gate.topic,
        "prompt_gate": np.full(count, gate.ordinary(embedded.outline)),
        "prompt_everyday_topic": np.full(count, embedded.views[0] @ gate.topic),
        "prompt_ordinary": np.full(count, views_ordinary[0]),
        "least_ordinary_view": np.full(count, views_ordinary.min()),
    }


def _word_columns(case: Case, positions: list[int]) -> Columns:
    sentences = case.gist.sentences
    count = len(positions)
    head, body, shared = case.word_scores[:, positions]
    mass = sum(map(case.lexicon.rarity, sorted(case.gist.terms))) + 0.5
    hits = [case.hits.get(at, _NO_HIT) for at in positions]
    return {
        "frontmatter_bm25": np.log1p(head),
        "body_bm25": np.log1p(body),
        "shared_rarity": np.log1p(shared),
        "shared_rarity_of_prompt": shared / mass,
        "body_bm25_of_prompt": body / mass,
        "prompt_rarity": _column([np.log(mass)] * count),
        "prompt_salience": _column([np.tanh(sentences[0].salience / 3)] * count),
        "prompt_length": _column([np.log(sum(len(sentence.terms) for sentence in sentences))] * count),
        "several_sentences": _column([len(sentences) > 1] * count),
        "pattern_hit": _column([at in case.hits for at in positions]),
        "hit_whole_words": _column([hit.whole for hit in hits]),
        "hit_share_of_prompt": _column([hit.share for hit in hits]),
        "hit_rarity": _column([hit.rarity for hit in hits]),
        "has_examples": _column([bool(case.profiles[at].examples) for at in positions]),
    }


def _column(values: list[float]) -> Floats:
    return np.array(values, np.float32)


def _alike_in_words(case: Case, positions: list[int]) -> standing.Pairs:
    subjects = [frozenset(case.profiles[at].subject) for at in positions]
    alike = []
    for own in subjects:
        alike.append([len(own & other) > SAME_TERMS * len(own | other) for other in subjects])
    return alike
