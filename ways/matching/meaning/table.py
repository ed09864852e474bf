"""A catalog laid out so that every way can be scored in one step."""

from collections.abc import Sequence
from dataclasses import dataclass

from ways.catalog.way import Way
from ways.matching.meaning.arrays import Floats, Integers, np
from ways.matching.meaning.encoder import WIDTH
from ways.matching.meaning.profile import Profile, hashes, profile_of
from ways.matching.meaning.vectors import Vectors
from ways.matching.meaning.words import Lexicon


@dataclass(frozen=True, eq=False)
class Postings:
    ways: Sequence[Way]
    profiles: Sequence[Profile]
    positions: dict[str, int]  # by id
    subjects: frozenset[str]
    hashes: Integers  # sorted
    owners: Integers
    weights: Floats

    def scores(self, terms: frozenset[str], lexicon: Lexicon) -> Floats:
        """For each way: BM25 on the frontmatter and on the body, and the rarity summed over its own terms."""
        listed = sorted(terms)
        wanted = hashes(listed)
        starts, ends = self.hashes.searchsorted(wanted), self.hashes.searchsorted(wanted, "right")
        lengths = ends - starts
        at = np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)
        # A term that most ways use cannot choose between them. The margin keeps small catalogs out of this.
        common = lengths / (len(self.ways) + 150)
        rarity = np.repeat(np.array(list(map(lexicon.rarity, listed))) * 1.3 / (1 + 6 * common), lengths)
        owners, (head, body) = self.owners[at], self.weights[at].T.astype(np.float32)
        return np.array(
            [np.bincount(owners, rarity * w, len(self.ways)) for w in (head, body, head > 0)], np.float32
        )


def postings(ways: Sequence[Way]) -> Postings:
    profiles = [profile_of(way) for way in ways]
    positions = {way.id: at for at, way in enumerate(ways)}
    terms = [profile.terms for profile in profiles]
    every = np.concatenate([found.hashes for found in terms])
    order = every.argsort(kind="stable")
    owners = np.repeat(np.arange(len(terms), dtype=np.uint16), [len(found.hashes) for found in terms])
    weights = np.concatenate([found.weights for found in terms])
    subjects = frozenset().union(*(profile.subject for profile in profiles))
    return Postings(ways, profiles, positions, subjects, every[order], owners[order], weights[order])


@dataclass(frozen=True, eq=False)
class Keys:
    vectors: Sequence[Vectors | None]  # None until a way is embedded
    matrix: Floats
    ready: Integers  # positions


def keys(vectors: Sequence[Vectors | None]) -> Keys:
    blank = np.zeros(WIDTH, np.float32)
    matrix = np.array([found.key if found else blank for found in vectors])
    return Keys(vectors, matrix, np.flatnonzero([found is not None for found in vectors]))
