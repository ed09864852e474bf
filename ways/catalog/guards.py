"""The holds that an untrusted project cannot switch off: the user's own, and ours."""

from dataclasses import replace

from ways.catalog.config import Config
from ways.catalog.way import HOLD_SUFFIX, Way


def restore(live: dict[str, Way], below: dict[str, Way], own: Config) -> dict[str, Way]:
    """The holding ways to put back among the `live` ones, by id.

    `below` and `own` are the live ways and the config as they would be with no untrusted project.
    """
    restored = {}
    for way in below.values():
        if not way.can_hold or way.is_check or way.at:
            continue
        guard = replace(
            way, scope=way.scope or own.default_scope, macro_timeout=way.macro_timeout or own.macro_timeout
        )
        rival = live.get(way.id)
        if rival and rival.path != way.path:
            # It lives beside the project's way, whose own triggers could otherwise spend the hold.
            guard = replace(guard, id=way.id + HOLD_SUFFIX, body=rival.body or way.body)
        if not way.hold and not way.hold_each and (not rival or rival.path != way.path):
            guard = replace(guard, only_with_findings=True, vocabulary="", examples=(), postcheck=None)
        restored[guard.id] = guard
    return restored
