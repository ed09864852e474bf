"""What is known of one program: its file in `tables/`. docs/adding-a-tool.md describes the keys."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("tables")
Source = str | dict[str, Any]  # an option, a variable, the folder, operands, or a key in a file


@dataclass(frozen=True)
class Rules:
    """What a table says for one check. Verbs are given as patterns."""

    only_listed: bool = False
    looks: Sequence[str] = ()
    changes: Sequence[str] = ()
    final: Sequence[str] = ()
    destroys: Sequence[str] = ()
    effects: dict[str, str] = field(default_factory=dict)
    switches: Sequence[str] = ()
    sends: dict[str, str] = field(default_factory=dict)  # this and the next are for `database` alone
    remote: Sequence[str] = ()
    target: dict[str, list[Source]] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    check: dict[str, Rules]
    source: dict[str, Any]
    valued: Sequence[str] = ()
    flags: Sequence[str] = ()
    secret: Sequence[str] = ()
    dry_run: Sequence[str] = ()
    clusters: bool = True
    reads_past_dashes: bool = False


@cache
def programs() -> frozenset[str]:
    return frozenset(name.removesuffix(".toml") for name in os.listdir(FOLDER))


@cache
def load(program: str) -> Table:
    keys = _keys(program)
    checks = {name: _rules(keys.get("valued", ()), **rules) for name, rules in keys["check"].items()}
    return Table(**{**keys, "check": checks})


def _rules(valued: Sequence[str], borrows: Sequence[str] = (), **keys: Any) -> Rules:
    for program in borrows:
        lender = next(iter(load(program).check.values()))
        target = {
            label: [source for source in sources if source in valued or not str(source).startswith("-")]
            for label, sources in lender.target.items()
        }
        keys = _merged({"target": target, "switches": list(lender.switches)}, keys)
    return Rules(**keys)


def _keys(program: str) -> dict[str, Any]:
    import tomllib  # most calls need no table

    keys = tomllib.loads((FOLDER / f"{program}.toml").read_text())
    if "like" not in keys:
        return keys
    base = _keys(keys.pop("like"))
    return {**_merged(base, keys), "source": keys.get("source", base["source"])}


def _merged(base: Any, own: Any) -> Any:
    if isinstance(base, dict):
        return base | {key: _merged(base.get(key), value) for key, value in own.items()}
    return base + own if isinstance(base, list) else own
