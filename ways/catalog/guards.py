"""The holds that an untrusted project cannot switch off: the user's own, and ours."""

from dataclasses import fields, replace

from ways.catalog.config import Config
from ways.catalog.way import Check, Guard, Way, speaks_unasked


def restore(live: dict[str, Way], below: dict[str, Way], own: Config) -> dict[str, Way]:
    """The holding ways to put back among the `live` ones, by id.

    `below` and `own` are the live ways and the config as they would be with no untrusted project.
    """
    restored = {}
    for way in below.values():
        if way.can_hold and not isinstance(way, Check) and not way.delivery.at:
            kept = _with_own_defaults(way, own)
            rival = live.get(way.id)
            if not rival or rival.path != way.path:
                kept = _guard(kept, rival)
            restored[kept.id] = kept
    return restored


def _with_own_defaults(way: Way, own: Config) -> Way:
    gates = replace(way.gates, scope=way.gates.scope or own.default_scope)
    scripts = replace(way.scripts, timeout=way.scripts.timeout or own.macro_timeout)
    return replace(way, gates=gates, scripts=scripts)


def _guard(way: Way, rival: Way | None) -> Guard:
    guard = Guard(**{field.name: getattr(way, field.name) for field in fields(way)}, beside_rival=bool(rival))
    if rival and rival.body:
        guard = replace(guard, body=rival.body)
    if speaks_unasked(guard):
        return guard
    triggers = replace(guard.triggers, vocabulary="", examples=())
    return replace(guard, triggers=triggers, scripts=replace(guard.scripts, postcheck=None))
