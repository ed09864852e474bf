"""Thousands of new ways take seconds to index. Meanwhile a prompt meets only the likeliest of them."""

import math
import threading
from collections import defaultdict
from collections.abc import Sequence

from ways.base import priority
from ways.catalog.way import Way
from ways.matching.meaning import gist, words
from ways.matching.meaning.profile import MAX_BODY, Profile
from ways.matching.meaning.words import Lexicon

MOST_AT_ONCE = 1500  # new ways that a prompt indexes for itself, at up to 0.4 ms each
LIKELIEST = 60
MOST_HITS = 100  # any further `pattern` hits stand without being judged
MOST_TERMS = 24


class Backlog:
    def __init__(self, ways: Sequence[Way], profiles: Sequence[Profile], unwanted: threading.Event) -> None:
        self._ways = ways
        self._headings: list[str] = []
        self.cleared = threading.Event()
        new = [profile for profile in profiles if not profile.has_terms]
        if len(new) > MOST_AT_ONCE:
            self._headings = list(map(_heading, profiles))
            threading.Thread(target=self._clear, args=(new, unwanted), name="index", daemon=True).start()
        else:
            self.cleared.set()

    def _clear(self, profiles: Sequence[Profile], unwanted: threading.Event) -> None:
        try:
            for profile in profiles:
                priority.give_way()
                if unwanted.is_set():
                    return
                _ = profile.terms
        finally:
            self.cleared.set()

    def likeliest(
        self, prose: str, regex_hits: frozenset[str], eligible: frozenset[str] | None, lexicon: Lexicon
    ) -> list[Way]:
        """The ways whose `pattern` hit, and those whose frontmatter has the prompt's most telling words."""
        headings = self._headings
        terms = sorted(gist.read(prose, lexicon, ()).terms, key=lambda term: (-lexicon.rarity(term), term))
        worths: dict[int, float] = defaultdict(float)
        for term in terms[:MOST_TERMS]:
            start = term.removesuffix("i") or term  # the stem of "query" is "queri"
            users = [at for at, heading in enumerate(headings) if start in heading]
            worth = lexicon.rarity(term) * math.log(1 + len(headings) / (1 + len(users)))
            for at in users:
                worths[at] += worth
        ranked = sorted(worths, key=worths.__getitem__, reverse=True)
        allowed = [at for at in ranked if eligible is None or self._ways[at].id in eligible]
        hits = [at for at, way in enumerate(self._ways) if way.id in regex_hits]
        return [self._ways[at] for at in sorted({*allowed[:LIKELIEST], *hits[:MOST_HITS]})]


def _heading(profile: Profile) -> str:
    return words.plain(" ".join((profile.description, profile.vocabulary, *profile.examples))[:MAX_BODY])
