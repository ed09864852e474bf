"""What came of each way's holds, rules and scripts, counted from the log."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from ways.session.store import Store

_FAILED = ("failed", "timeout", "missing")
_UNTRUSTED = ("untrusted", "changed")
_WHERE = "(?1 IS NULL OR project = ?1) AND (?2 IS NULL OR session = ?2)"


class ScriptRun(NamedTuple):
    way: str
    script: str  # precheck or postcheck
    status: str  # ok, or one of the above
    problem: str = ""  # how it failed; this may quote the script, so it is never stored


def of(store: Store, project: str | None = None, session: str | None = None) -> dict[str, dict[str, Any]]:
    """Three tables, each by way id."""
    counted: dict[str, Counter[str]] = defaultdict(Counter)
    sql = f"SELECT way, trigger FROM log WHERE {_WHERE} AND action = 'outcome' ORDER BY way"
    for way, outcome in store.rows(sql, [project, session]):
        counted[way][outcome] += 1
    return {
        "holds": {way: _of_holds(counts) for way, counts in counted.items() if counts["held"]},
        "turns": {
            way: {"met": counts["met"], "reminded": counts["reminded"]}
            for way, counts in counted.items()
            if counts["met"] or counts["reminded"]
        },
        "scripts": _of_scripts(store, project, session),
    }


def _of_holds(counts: Counter[str]) -> dict[str, int]:
    """No event says that a call was given up, so those are the holds that nothing followed."""
    followed = {outcome: counts[outcome] for outcome in ("retried", "changed", "asked")}
    return {"held": counts["held"], **followed, "dropped": max(0, counts["held"] - sum(followed.values()))}


def _of_scripts(store: Store, project: str | None, session: str | None) -> dict[str, Any]:
    sql = (
        "SELECT way, CASE action WHEN 'script' THEN trigger ELSE 'macro' END, macro "
        f"FROM log WHERE {_WHERE} AND macro NOT IN ('', 'reused') ORDER BY way, id"
    )
    found: dict[str, dict[str, dict[str, int]]] = {}
    for way, script, status in store.rows(sql, [project, session]):
        blank = {"runs": 0, "failed": 0, "failed_in_a_row": 0, "untrusted": 0}
        counts = found.setdefault(way, {}).setdefault(script, blank)
        if status in _UNTRUSTED:
            counts["untrusted"] += 1
            continue
        counts["runs"] += 1
        counts["failed"] += status in _FAILED
        counts["failed_in_a_row"] = counts["failed_in_a_row"] + 1 if status in _FAILED else 0
    return found
