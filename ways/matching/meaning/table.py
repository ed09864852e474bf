"""A catalog laid out so that every way can be scored in one step."""

from collections.abc import Sequence

from ways.catalog.way import Way
from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.encoder import WIDTH
from ways.matching.meaning.profile import Profile, hashes, profile_of
from ways.matching.meaning.vectors import Embedder
from ways.matching.meaning.words import Lexicon


class Postings:
    """Which ways use each term. Ways are known by their position."""

    def __init__(self, ways: Sequence[Way]) -> None:
        self.ways = ways
        self.profiles = [profile_of(way) for way in ways]
        self.positions = {way.id: at for at, way in enumerate(ways)}
        self.subjects = frozenset(term for profile in self.profiles for term in profile.subject)
        hashed, weights = zip(*(profile.terms for profile in self.profiles), strict=True)
        every = np.concatenate(hashed)
        order = every.argsort(kind="stable")
        self._hashes = every[order]
        self._owners = np.repeat(np.arange(len(ways), dtype=np.uint16), list(map(len, hashed)))[order]
        self._weights = np.concatenate(weights)[order]

    def scores(self, terms: frozenset[str], lexicon: Lexicon) -> Floats:
        """For each way: BM25 on the frontmatter and on the body, and the rarity summed over its own terms."""
        listed = sorted(terms)
        wanted = hashes(listed)
        starts = self._hashes.searchsorted(wanted)
        ends = self._hashes.searchsorted(wanted, "right")
        users = ends - starts  # how many ways use each term
        entries = np.arange(users.sum()) + np.repeat(ends - users.cumsum(), users)  # each range, end to end
        # A term that most ways use cannot choose between them. The margin keeps small catalogs out of this.
        commonness = users / (len(self.ways) + 150)
        rarities = np.array([lexicon.rarity(term) for term in listed])
        worth = np.repeat(rarities * 1.3 / (1 + 6 * commonness), users)
        owners = self._owners[entries]
        head, body = self._weights[entries].T.astype(np.float32)
        totals = [np.bincount(owners, worth * weight, len(self.ways)) for weight in (head, body, head > 0)]
        return np.array(totals, np.float32)


class WayKeys:
    """The ways' embeddings, as far as they are made."""

    def __init__(self, profiles: Sequence[Profile], embedder: Embedder) -> None:
        known = enumerate(map(embedder.known.get, profiles))
        self.vectors = {at: vectors for at, vectors in known if vectors}
        self.ready = np.array(list(self.vectors), int)
        self.matrix = np.zeros((len(profiles), WIDTH), np.float32)
        for at, vectors in self.vectors.items():
            self.matrix[at] = vectors.key
