"""The event log: ids, triggers as written, and costs. No part of a prompt, command or output."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ways.base.errors import WaysError
from ways.hosts.event import Event
from ways.session.store import Store

KEPT_ROWS = 50_000
# The last two are only counted: see evidence.py. Their `trigger` says which outcome, or which script.
Action: TypeAlias = Literal["start", "shown", "held", "waiting", "outcome", "script"]


@dataclass(frozen=True)
class LogRow:
    action: Action
    way: str = ""
    trigger: str = ""
    fragment: str = ""
    score: float = 0.0
    chars: int = 0
    tokens: int = 0
    window: int = 0
    macro: str = ""  # how it did
    macro_ms: int = 0


def add(store: Store, event: Event, agent: str, token: str, lines: list[LogRow]) -> None:
    shared = {
        "session": event.agent.session,
        "agent": agent,
        "project": str(event.project.root),
        "token": token,
    }
    with suppress(WaysError):  # the store tells the person; guidance matters more than its log
        for line in lines:
            row = {"time": time.time(), **shared, **vars(line)}
            values = [_storable(value) for value in row.values()]
            store.rows(f"INSERT INTO log ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", values)
        store.rows("DELETE FROM log WHERE id <= (SELECT max(id) FROM log) - ?", [KEPT_ROWS])


def _storable(value: Any) -> Any:
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def retract(store: Store, session: str, token: str) -> None:
    with suppress(WaysError):
        store.rows("DELETE FROM log WHERE session = ? AND token = ? AND way != ''", [session, token])


def of_session(store: Store, session: str, after: int = 0) -> list[dict[str, Any]]:
    sql = "SELECT * FROM log WHERE session = ? AND id > ? AND action NOT IN ('outcome', 'script') ORDER BY id"
    rows = store.rows(sql, [session, after])
    return [{key: value for key, value in dict(row).items() if key != "token"} for row in rows]


def latest_session(store: Store, project: str) -> str | None:
    """The project's most recent session, or failing that any project's."""
    sql = "SELECT session FROM log WHERE ?1 IS NULL OR project = ?1 ORDER BY id DESC LIMIT 1"
    rows = store.rows(sql, [project]) or store.rows(sql, [None])
    return str(rows[0][0]) if rows else None


def find_session(store: Store, prefix: str) -> str:
    """A session by its id or the start of it."""
    sql = "SELECT session FROM records WHERE instr(session, ?1) = 1 UNION "
    sql += "SELECT session FROM log WHERE instr(session, ?1) = 1"
    found = [str(row[0]) for row in store.rows(sql, [prefix])]
    if prefix in found or len(found) == 1:
        return prefix if prefix in found else found[0]
    problem = f"{len(found)} sessions start" if found else "no session starts"
    raise WaysError(f'{problem} with "{prefix}"; `ways session` with no id shows the latest')


def totals(store: Store, project: str | None) -> tuple[int, list[dict[str, Any]]]:
    """The number of sessions, and each way's showings and costs, dearest first."""
    where = "WHERE (?1 IS NULL OR project = ?1)"
    sessions = store.rows(f"SELECT count(DISTINCT session) FROM log {where}", [project])[0][0]
    rows = store.rows(
        "SELECT way AS id, count(*) AS showings, count(DISTINCT session) AS sessions, sum(chars) AS chars, "
        f"sum(macro_ms) AS macro_ms FROM log {where} AND action IN ('shown', 'held') "
        "GROUP BY way ORDER BY 4 DESC, 1",
        [project],
    )
    return sessions, [dict(row) for row in rows]
