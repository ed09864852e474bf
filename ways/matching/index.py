"""A catalog arranged so that an event costs about the same with ten ways as with a thousand."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import re2

from ways.catalog.config import Config
from ways.catalog.layers import Catalog
from ways.catalog.regex import Regex, Text, options, utf8
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID, Check, Way
from ways.matching.match import Match, hit

if TYPE_CHECKING:
    from ways.matching.meaning.index import MeaningIndex

_SET_SIZE = 256
_Sets = list[tuple[Any, list[tuple[Way, Regex]]]]  # each automaton, with what is in it


@lru_cache(128)
def _compiled_set(sources: tuple[str, ...]) -> Any:
    """One automaton for many regexes; None if they are too large for that."""
    combined = re2.Set.SearchSet(options(4 << 20))
    try:
        for source in sources:
            combined.Add(utf8(source))
        combined.Compile()
    except re2.error:
        return None
    return combined


class Index:
    def __init__(self, live: dict[str, Way], config: Config | None = None) -> None:
        config = config or Config()
        self.ways = [way for way in live.values() if way.id != CORE_ID]
        self.folders = sorted({way.layer.under for way in self.ways})  # that their paths start from
        named = [way for way in self.ways if way.triggers.named]
        self.on_state = [way for way in named if way.triggers.named != Trigger.FAILURE]
        self.on_failure = [way for way in named if way.triggers.named == Trigger.FAILURE]
        self.at_stop = [way for way in self.ways if way.delivery.at]
        self.postchecked = [way for way in self.ways if way.scripts.postcheck]
        self.prechecked = [way for way in self.ways if way.scripts.check]
        self.has_checks = any(isinstance(way, Check) for way in self.ways)
        self.has_strict_patterns = any(way.triggers.pattern_strict for way in self.ways)
        self.by_meaning = tuple(way for way in self.ways if way.by_meaning and config.semantic)
        self._model = config.model
        self._sets: dict[tuple[str, bool], _Sets] = {}

    @cached_property
    def meaning(self) -> "MeaningIndex":
        from ways.matching.meaning.index import MeaningIndex

        return MeaningIndex(self.by_meaning, self.on_failure, self._model)

    def _sets_for(self, key: str, beyond_ascii: bool = False) -> _Sets:
        """Nested ways are kept apart, so that the catalogs of all folders share the automata of the rest."""
        if (key, beyond_ascii) not in self._sets:
            sets = []
            for is_nested in (False, True):
                ways = [way for way in self.ways if bool(way.layer.under) == is_nested]
                if key == "globs":
                    pairs = [(way, regex) for way in ways for regex, _ in way.triggers.globs.rules]
                else:
                    pairs = [(way, regex) for way in ways for regex in way.triggers.regexes.get(key, ())]
                for at in range(0, len(pairs), _SET_SIZE):
                    group = pairs[at : at + _SET_SIZE]
                    patterns = tuple(regex.loosened if beyond_ascii else regex.pattern for _, regex in group)
                    sets.append((_compiled_set(patterns), group))
            self._sets[key, beyond_ascii] = sets
        return self._sets[key, beyond_ascii]

    def warm_up(self) -> None:
        """Do now, while the person is still typing, what the first prompt and command would wait for."""
        self._sets_for("pattern")
        self._sets_for("commands")
        if self.by_meaning or self.on_failure:
            _ = self.meaning

    def uses(self, key: str) -> bool:
        return bool(self._sets_for(key))

    def candidates(self, key: str, text: Text) -> list[tuple[Way, Regex]]:
        """The regexes under a key that may match somewhere in the text."""
        found: list[tuple[Way, Regex]] = []
        for combined, group in self._sets_for(key, text.beyond_ascii):
            found += [group[at] for at in combined.Match(text.data) or ()] if combined else group
        return found

    def hits(self, key: Trigger, text: str) -> list[Match]:
        if not text or not self.uses(key):
            return []
        searched = Text.of(text)
        found = ((way, regex, regex.find(searched)) for way, regex in self.candidates(key, searched))
        return [hit(way, key, regex.source, matched) for way, regex, matched in found if matched is not None]


_indexes: WeakKeyDictionary[Catalog, Index] = WeakKeyDictionary()


def of(catalog: Catalog) -> Index:
    return _indexes.get(catalog) or _indexes.setdefault(catalog, Index(catalog.live, catalog.config))
