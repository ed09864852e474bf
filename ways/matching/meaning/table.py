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
        starts = self.hashes.searchsorted(wanted)
        ends = self.hashes.searchsorted(wanted, "right")
        users = ends - starts  # how many ways use each term
        entries = np.arange(users.sum()) + np.repeat(ends - users.cumsum(), users)  # each range, end to end
        # A term that most ways use cannot choose between them. The margin keeps small catalogs out of this.
        commonness = users / (len(self.ways) + 150)
        rarities = np.array([lexicon.rarity(term) for term in listed])
        worth = np.repeat(rarities * 1.3 / (1 + 6 * commonness), users)
        owners = self.owners[entries]
        head, body = self.weights[entries].T.astype(np.float32)
        totals = [np.bincount(owners, worth * weight, len(self.ways)) for weight in (head, body, head > 0)]
        return np.array(totals, np.float32)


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
class WayKeys:
    vectors: Sequence[Vectors | None]  # None until a way is embedded
    matrix: Floats
    ready: Integers  # positions


def keys(vectors: Sequence[Vectors | None]) -> WayKeys:
    blank = np.zeros(WIDTH, np.float32)
    matrix = np.array([found.key if found else blank for found in vectors])
    return WayKeys(vectors, matrix, np.flatnonzero([found is not None for found in vectors]))
