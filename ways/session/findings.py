"""A finding is what is said of one call before it runs. It is known by what is at stake, not by its words."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from ways.base.watch import stamp
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching.match import Match
from ways.session import holds
from ways.session.ledger import Ledger

MOST_HOLDS_IN_A_ROW = 3  # of one call, so that a script that always finds something new cannot loop
_MOST_STAKES = 500  # more count as one, which keeps the record small
_NUMBER = re.compile(r"(?<!\S)[\W\d]*\d[\W\d]*(?!\S)")  # a time or a count


class Loss(StrEnum):
    """What it would take to put the call's effect right."""

    RECOVERABLE = "recoverable"  # git or the journal can bring it back
    FINAL = "final"  # nothing can, so the retry is put to the person
    FORBIDDEN = "forbidden"  # only the person can allow it, so with nobody to ask it stays refused


_IF_HOLDS_EACH = Loss.RECOVERABLE, "This way holds each such call once."
_IF_ASKS = Loss.FORBIDDEN, "Each such call needs the user's approval."


@dataclass(frozen=True)
class Finding:
    text: str  # its first line is the reason that the person sees
    # By default its lines, where the call runs. A file is named by its absolute path.
    stakes: tuple[str, ...] = ()
    is_partial: bool = False  # more may be at stake than it says
    loss: Loss = Loss.RECOVERABLE


@dataclass(frozen=True)
class Report:
    """A finding as the ledger knows it: with its way, and with digests of its stakes."""

    way: Way | None  # None if it is our own
    trigger: Trigger
    rule: str
    text: str
    stakes: frozenset[str] | None  # digests; None if the check was cut short, and anything may be at stake
    stakes_on_retry: frozenset[str]  # what a retry is judged by
    holds: bool
    loss: Loss = Loss.RECOVERABLE

    @property
    def name(self) -> str:
        return self.way.way_id if self.way else "ways"

    @property
    def key(self) -> str:
        return f"{self.name}#{_digest(*sorted(self.all_stakes))}"

    @property
    def all_stakes(self) -> frozenset[str]:
        return self.stakes_on_retry | (self.stakes or frozenset())

    @property
    def title(self) -> str:
        return f"[finding: {self.name.removeprefix(self.way.qualifier if self.way else '')}]"


def of_precheck(match: Match, event: Event, finding: Finding) -> Report:
    """`match` has just the command or file that the precheck looked at."""
    way = match.way
    if finding.stakes:
        stakes = on_retry = _stakes(way.id, map(_as_it_is_now, finding.stakes))
    else:
        where = f"{way.id} {_place(match, event)}"
        stakes = _stakes(where, finding.text.split("\n"))
        on_retry = _stakes(where, _NUMBER.sub("#", finding.text).split("\n"))
    known_by = None if finding.is_partial else stakes
    may_hold = way.delivery.may_hold
    return Report(way, Trigger.PRECHECK, match.rule, finding.text, known_by, on_retry, may_hold, finding.loss)


def of_cut_short(match: Match, event: Event, why: str) -> Report:
    text = f"The precheck could not finish: it {why}. Look for yourself at what this call could lose or leak."
    return of_unchecked_call(match, event, text)


def of_unchecked_call(match: Match | None, event: Event, text: str) -> Report:
    way = match.way if match else None
    call = _stakes(f"{way.id if way else ''} unchecked", [holds.call_digest(event)])
    may_hold = not way or way.delivery.may_hold
    return Report(way, Trigger.PRECHECK, match.rule if match else "", text, None, call, may_hold)


def of_each_call(matches: list[Match], event: Event) -> list[Report]:
    """For `hold: each` and `hold: ask`, the call itself is what is at stake."""
    found = []
    for match in matches:
        way = match.way
        if way.delivery.hold_each and holds.could_hold(event, match):
            loss, rule = _IF_ASKS if way.delivery.asks else _IF_HOLDS_EACH
            text = f"{way.summary}\n{rule}"
            call = _stakes(way.id, [holds.call_digest(event)])
            found.append(Report(way, match.trigger, match.rule, text, call, call, holds=True, loss=loss))
    return found


def new(found: list[Report], ledger: Ledger, times_held: int) -> list[Report]:
    """Those that the agent has to be told. `times_held` is 0 unless the call is a retry."""
    told = ledger.stakes() if found else set()
    untold = {}
    for finding in found:
        if finding.stakes is not None and finding.stakes <= told:
            continue
        if times_held >= MOST_HOLDS_IN_A_ROW or (times_held and finding.stakes_on_retry <= told):
            finding = replace(finding, holds=False)
        untold[finding.key] = finding
    return list(untold.values())


def _place(match: Match, event: Event) -> str:
    command, file = match.parts()[0]
    folder = command.folder if command else str(event.cwd)
    if file or folder:
        return os.path.realpath(file.path if file else folder or "")
    return holds.call_digest(event)  # the command's text does not say where it runs


def _as_it_is_now(stake: str) -> str:
    """A further edit to a file is more work at stake."""
    return f"{stake} {stamp(stake)}" if stake.startswith("/") and os.path.isfile(stake) else stake


def _stakes(owner: str, things: Iterable[str]) -> frozenset[str]:
    digests = frozenset(_digest(owner, thing) for thing in things)
    return digests if len(digests) <= _MOST_STAKES else frozenset([_digest(*sorted(digests))])


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:12]
