"""Giving matched ways their included text, less what the agent's context has already."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ways.base.problem import Problem
from ways.base.project import Project
from ways.catalog import includes
from ways.catalog.confinement import Gate
from ways.catalog.layers import Catalog
from ways.catalog.way import Check, Included, Way, speaks_unasked
from ways.hosts.event import Event
from ways.hosts.host import HasLoaded
from ways.matching.match import Match, Miss
from ways.session import claims, holds
from ways.session.claims import Claim
from ways.session.ledger import Ledger, State

_NO_ROOM = (
    f"the ways that fire together have over {includes.MAX_AT_ONCE} includes or "
    f"{includes.MAX_BYTES_AT_ONCE:,} bytes of included files, so some were not read; "
    "narrow their triggers or include less (`ways match` lists them)"
)


def gate(
    project: Project,
    needs_pins: bool = False,
    started_in: Path | None = None,
    environment: dict[str, str] | None = None,
) -> Gate:
    from ways.hosts import rules  # only a way with `include:` needs it

    return Gate(rules.denied_reads(project, started_in, environment or {}), needs_pins)


def each_alone(ways: list[Way], project: Project) -> dict[Way, includes.Filled]:
    """As each would be filled if no other fired with it."""
    return includes.Reader(project.checkout, gate(project), for_one_event=False).fill(ways)


def problems(catalog: Catalog) -> list[Problem]:
    """What will not be sent in this project. A personal way with `when:` may be meant for another."""
    ways = [way for way in catalog.live.values() if way.layer.folder or not way.gates.when]
    return [problem for filled in each_alone(ways, catalog.project).values() for problem in filled.problems]


class Including:
    """For one event, whose ways share one limit."""

    def __init__(self, event: Event, ledger: Ledger) -> None:
        self._event = event
        self._ledger = ledger

    @cached_property
    def _reader(self) -> includes.Reader:
        event = self._event
        start = event.agent.started_in or event.project.nearest
        return includes.Reader(
            event.project.checkout,
            gate(event.project, event.host.sandbox_writes_ways, start, event.environment),
        )

    @cached_property
    def _has_loaded(self) -> HasLoaded:
        return self._event.host.transcript.has_loaded(self._event)

    def filled(self, ways: list[Way], notices: list[str]) -> dict[Way, Way]:
        """Of those that include something.

        Give all the ways at once: git is then asked once, and those that hold are read first.
        """
        wanted = list(filter(includes.reaches_out, ways))
        if not wanted:
            return {}
        shown = self._ledger.in_state(State.SENT, State.SHOWN)
        wanted.sort(key=lambda way: (way.id in shown, not way.can_hold))
        done = {}
        said: list[str] = []
        for way, result in self._reader.fill(wanted).items():
            done[way] = result.way
            said += map(str, result.problems)
            if result.had_no_room and way.id in shown:  # nothing says that it has changed
                done[way] = replace(result.way, digest=shown[way.id].showing.digest)
            elif result.had_no_room:
                said.append(_NO_ROOM)
        notices += [notice for notice in dict.fromkeys(said) if notice not in notices]
        return done

    def if_needed(self, matches: list[Match], notices: list[str]) -> list[Match]:
        """A way that cannot be sent on this trigger is not read."""
        matches = list(map(self._as_shown, matches))
        filled = self.filled([match.way for match in matches if self._is_needed(match.way)], notices)
        return [replace(match, way=filled[match.way]) if match.way in filled else match for match in matches]

    def completed(self, due: list[Claim], notices: list[str]) -> list[Claim]:
        """For the ways that waited for room, or that a check or a postcheck asks for."""
        filled = self.filled([claim.way for claim in due], notices)
        complete = []
        for claim in due:
            if way := filled.get(claim.way):
                claim = replace(claim, match=self.trimmed(replace(claim.match, way=way)))
            if not _is_empty(claim.way):
                complete.append(claim)
        return complete

    def _as_shown(self, match: Match) -> Match:
        """A prompt may follow a rewind, and `hold: each` quotes the way, so those go through the gate.

        Any other call that matches a shown way is spared the gate's 0.7 ms.
        """
        if not match.way.include or match.way.delivery.hold_each or self._event.kind == "prompt":
            return match
        last = includes.as_last_filled(match.way, self._event.project.checkout)
        return replace(match, way=last) if last and not claims.may_be_due(last, self._ledger) else match

    def _is_needed(self, way: Way) -> bool:
        """Only its whole text can say whether a way that was shown has changed."""
        return bool(self._ledger.given(way.id)) or not (way.delivery.at or not speaks_unasked(way))

    def trimmed(self, match: Match) -> Match:
        """A check is a reminder, so it repeats what the agent has."""
        way = match.way
        if not way.included or isinstance(way, Check) or not claims.may_be_due(way, self._ledger):
            return match
        known = self.loaded(match)
        return replace(match, way=includes.without(way, known)) if known else match

    def loaded(self, match: Match) -> tuple[Included, ...]:
        """A way that holds must be read before the call, so text that comes with the result is too late."""
        before_call = match.way.can_hold and holds.could_hold(self._event, match)
        parts = match.way.included or ()
        return tuple(part for part in parts if self._has_loaded(part.path, part.text, before_call))


def _is_empty(way: Way) -> bool:
    return way.included is not None and not way.body and not way.scripts.macro


def with_text(matches: list[Match], misses: list[Miss]) -> list[Match]:
    """An empty way does not count as shown, so it is looked at again when it next fires."""
    kept = []
    for match in matches:
        if _is_empty(match.way):
            misses.append(Miss(match.way, "no text", "what it includes is loaded already, or was not read"))
        else:
            kept.append(match)
    return kept
