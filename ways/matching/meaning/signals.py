"""The evidence for and against each of the few ways that could suit a prompt.

No signal names a way, so what is learned from them holds for any ways. Each signal is a named column
with a value for each shortlisted way. The weights store the names that they were fitted to.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

from ways.matching.meaning.arrays import Flags, Floats, Integers, np
from ways.matching.meaning.case import Case, Hit
from ways.matching.meaning.gist import Embedded
from ways.matching.meaning.vectors import PIECE, SCALE, WayKeys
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
FLOOR = 0.25  # what the best of a large catalog scores by chance, for catalogs too small to have one
_NO_HIT = Hit()

Columns: TypeAlias = dict[str, Floats | list[float] | float]  # one number stands for every way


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
        table = np.empty((len(self.columns), len(self.positions)), np.float32)
        for at, column in enumerate(self.columns.values()):
            table[at] = column
        return table.T


NO_SIGNALS = Signals([], {}, np.zeros(0), np.zeros(0), np.zeros(0))


def by_words(case: Case, among: Integers) -> Signals:
    head, body, _ = case.word_scores
    rough = 0.3 * head + 0.15 * body
    sharing_a_word = among[rough[among] > 0]
    positions, on_merit = case.shortlist(rough, sharing_a_word, among)
    if not positions:
        return NO_SIGNALS

    terms, overlap = case.terms, case.lexicon.overlap
    profiles = [case.profiles[at] for at in positions]
    to_example = np.array([overlap(terms, profile.example_terms) for profile in profiles])
    to_not_example = np.array([overlap(terms, profile.not_example_terms) for profile in profiles])
    strength = rough[positions]
    subjects = [frozenset(profile.subject) for profile in profiles]
    alike = [[len(own & other) > SAME_TERMS * len(own | other) for other in subjects] for own in subjects]
    columns: Columns = {
        "nearest_example": to_example,
        **_word_columns(case, positions),
        **_rival_columns(case, positions, on_merit, strength, np.array(alike)),
    }
    return Signals(positions, columns, to_example, to_not_example, strength, FEWEST_WAYS_BY_WORDS)


def by_model(case: Case, embedded: Embedded, keys: WayKeys, learned: Weights) -> Signals:
    # One view at a time: BLAS is several times faster with a vector than with a thin matrix.
    moved = [view @ learned.projection + learned.offset for view in embedded.views]
    projected = np.array([keys.matrix @ view for view in moved])
    whole_prompt, best_view = projected[0], projected.max(axis=0)
    rough = 0.6 * whole_prompt + 0.4 * best_view + WORD_WEIGHTS @ case.word_scores
    positions, on_merit = case.shortlist(rough, keys.ready, keys.ready)
    if not positions:
        return NO_SIGNALS

    way_keys = keys.matrix[positions]
    to_way = (way_keys @ embedded.views.T).max(axis=1)
    nearest, pieces = _cosines(embedded, keys, positions)
    description, vocabulary, section, example, not_example, _ = nearest
    aligned = pieces @ embedded.shares
    example_lead = np.maximum(example - to_way, 0)
    strength = rough[positions] + ALIGNED_WEIGHT * aligned + EXAMPLE_WEIGHT * example_lead

    likeness = way_keys @ way_keys.T
    # Copies are no rivals. Nor may a lower layer's way silence your own on the same subject.
    ranks = np.array([case.ways[at].layer.rank for at in positions])
    alike = likeness > np.where(ranks > ranks[:, None], NEAR_SUBJECT, SAME_SUBJECT)
    leader = strength.argmax()
    # A way that answers other words than the leader does is a second request, and no runner-up.
    beyond_leader = np.maximum(pieces - pieces[leader], 0)
    columns: Columns = {
        "projected_whole_prompt": whole_prompt[positions],
        "projected_best_view": best_view[positions],
        "nearness_to_way": to_way,
        "nearest_description": description,
        "nearest_vocabulary": vocabulary,
        "nearest_section": section,
        "nearest_example": example,
        "has_no_section": section == 0,
        "pieces_aligned": aligned,
        "best_piece": pieces.max(axis=1),
        "pieces_aligned_squared": (pieces * pieces) @ embedded.shares,
        **_ordinariness_columns(way_keys, embedded, learned),
        "likeness_to_leader": likeness[leader],
        "pieces_beyond_leader": beyond_leader @ embedded.shares,
        "best_piece_beyond_leader": beyond_leader.max(axis=1),
        "lead_in_best_view": _lead_in_best_view(projected[:, positions]),
        **_word_columns(case, positions),
        **_rival_columns(case, positions, on_merit, strength, alike),
    }
    return Signals(positions, columns, example, not_example, to_way)


def _lead_in_best_view(by_view: Floats) -> Floats:
    """How far each way is ahead of the runner-up, or behind the first, in the sentence that suits it best."""
    first, second = _highest(by_view, 2)[:, :, None]
    lead: Floats = (by_view - np.where(by_view == first, second, first)).max(axis=0)
    return lead


def _highest(table: Floats, count: int) -> Floats:
    """The highest value of each row, then the next highest, and so on. FLOOR fills up a short row."""
    floor = np.full((len(table), count - 1), FLOOR, table.dtype)
    return np.sort(np.concatenate([table, floor], axis=1)).T[::-1][:count]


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
        # A way at a time: all of their rows as floats would take a megabyte of fresh pages.
        blocks.append(vectors.rows.astype(np.float32) @ prompt_rows.T)
        group_sizes += vectors.counts
    group_starts = np.cumsum([0, *group_sizes[:-1]])
    best = np.maximum.reduceat(np.concatenate(blocks), group_starts) / SCALE
    best = best.reshape(len(positions), -1, len(prompt_rows))
    views = len(embedded.views)
    return best[:, :, :views].max(axis=2).T, best[:, PIECE, views:]


def _ordinariness_columns(way_keys: Floats, embedded: Embedded, learned: Weights) -> Columns:
    """How much each way, and the prompt, resemble the chat and small edits that need no guidance."""
    views_ordinary = embedded.views @ learned.ordinary
    return {
        "way_ordinary": way_keys @ learned.ordinary,
        "way_offset": way_keys @ learned.offset,
        "way_everyday_topic": way_keys @ learned.topic,
        "prompt_gate": embedded.outline @ learned.gate[:-1] + learned.gate[-1],
        "prompt_everyday_topic": embedded.views[0] @ learned.topic,
        "prompt_ordinary": views_ordinary[0],
        "least_ordinary_view": views_ordinary.min(),
    }


def _word_columns(case: Case, positions: list[int]) -> Columns:
    head, body, shared = case.word_scores[:, positions]
    mass = sum(map(case.lexicon.rarity, sorted(case.terms))) + 0.5
    hits = [case.hits.get(at, _NO_HIT) for at in positions]
    return {
        "frontmatter_bm25": np.log1p(head),
        "body_bm25": np.log1p(body),
        "shared_rarity": np.log1p(shared),
        "shared_rarity_of_prompt": shared / mass,
        "body_bm25_of_prompt": body / mass,
        "prompt_rarity": math.log(mass),
        "prompt_salience": math.tanh(case.sentences[0].salience / 3),
        "prompt_length": math.log(sum(len(sentence.terms) for sentence in case.sentences)),
        "several_sentences": len(case.sentences) > 1,
        "pattern_hit": [at in case.hits for at in positions],
        "hit_whole_words": [hit.whole for hit in hits],
        "hit_share_of_prompt": [hit.share for hit in hits],
        "hit_rarity": [hit.rarity for hit in hits],
        "has_examples": [bool(case.profiles[at].examples) for at in positions],
    }


def _rival_columns(case: Case, positions: list[int], rivals: int, strength: Floats, alike: Flags) -> Columns:
    """How each way compares with the first `rivals`. Its own family and copies of it are no competition."""
    folders = [case.ways[at].id + "/" for at in positions]
    # These tables have a row for each way, and a column for each that it is compared with.
    is_under = np.array([[own.startswith(other) for other in folders] for own in folders])
    others = np.where(alike, FLOOR, np.maximum(strength, FLOOR))
    others[:, rivals:] = FLOOR
    np.fill_diagonal(others, FLOOR)
    first, second, third = _highest(np.where(is_under | is_under.T, FLOOR, others), 3)
    return {
        "strength": strength,
        "behind_the_best": np.maximum(others.max(axis=1) - strength, 0),
        "lead_over_first_rival": strength - first,
        "lead_over_second_rival": strength - second,
        "lead_over_third_rival": strength - third,
        "best_ancestor": np.where(is_under, others, FLOOR).max(axis=1) - FLOOR,
        "best_descendant": np.where(is_under.T, others, FLOOR).max(axis=1) - FLOOR,
    }
