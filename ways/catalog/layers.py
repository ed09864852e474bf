"""A project's Catalog: project over personal over shipped, kept until a file changes."""

import threading
from collections.abc import Set
from dataclasses import dataclass, fields, replace
from functools import lru_cache

from ways.base import layer, places
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.project import Project
from ways.base.watch import Watch
from ways.catalog import config as configuration
from ways.catalog.config import Config
from ways.catalog.discovery import Scan, scan
from ways.catalog.way import CORE_ID, Check, Guard, Way, speaks_unasked
from ways.trust import gate

KEPT_PROJECTS = 16
KEPT_NESTED = 256  # catalogs of folders that have ways of their own


@dataclass(frozen=True, eq=False)
class Catalog:
    project: Project
    config: Config
    live: dict[str, Way]  # the ways and checks that can fire, and the core, by id
    winners: dict[str, Way]  # those, and the disabled and broken ones
    shadowed: dict[str, list[Way]]
    problems: tuple[Problem, ...]
    scans: tuple[Scan, ...]
    own_config: Config  # without what untrusted projects set
    guarded: Set[str] = frozenset()  # the holding ways that an untrusted project cannot switch off
    overruled: Set[str] = frozenset()  # the guarded ways that it has tried to switch off
    watches: tuple[Watch, ...] = ()  # of the files that it was made from

    def ways(self) -> list[Way]:
        """Every winning way in order of id, without the checks and the core."""
        return [way for key, way in self.winners.items() if key != CORE_ID and not isinstance(way, Check)]


class _Slot:
    """What was last read for one layer, or for one project."""

    def __init__(self, *_key: object) -> None:
        self.lock = threading.Lock()
        self.scan: Scan | None = None
        self.catalog: Catalog | None = None


_root_slot = lru_cache(KEPT_PROJECTS + 2 * KEPT_NESTED)(_Slot)
_project_slot = lru_cache(KEPT_PROJECTS)(_Slot)
_nested_slot = lru_cache(KEPT_NESTED)(_Slot)


def load(project: Project) -> Catalog:
    """The catalog as the files are now: the same object for as long as none has changed."""
    slot_for = _nested_slot if project.nested else _project_slot
    slot = slot_for(project, project.checkout)
    with slot.lock:
        if not slot.catalog or any(watch.changed() for watch in slot.catalog.watches):
            slot.catalog = _read(project)
        return slot.catalog


def config_of(project: Project) -> Config:
    """Without reading the ways, which takes longer than the rest of `/ways`."""
    return _settings(project, Watch())[0]


def _read(project: Project) -> Catalog:
    watch = Watch()
    config, own_config, roots = _settings(project, watch)
    scans = {root: scan_of(root) for root in roots}
    # The store's folders never change, so no event looks at a pack.
    watches = (watch, *(found.watch for found in scans.values()))
    scans |= {pack.layer: scan_of(pack.layer) for pack in config.packs if pack.is_synced}
    catalog = replace(merge(project, config, tuple(scans.values())), own_config=own_config, watches=watches)
    return _guarded(catalog, tuple(found for root, found in scans.items() if not root.is_strangers))


def _settings(project: Project, watch: Watch) -> tuple[Config, Config, list[Layer]]:
    """The config, the same without what untrusted projects set, and every layer but the packs."""
    watch.add(places.trust_list())
    watch.add(places.personal_config())
    config = own_config = configuration.personal()
    roots = [layer.personal(), layer.shipped(), layer.bundled()]
    for folder in reversed(project.folders):
        copies = [gate.layer_under(source, project.under(folder)) for source in project.sources]
        roots = copies + roots
        # As with its ways, a worktree that has no config takes the main checkout's.
        configured = next((copy for copy in copies if watch.add(copy.config_file)), None)
        if not configured:
            continue
        config = configuration.with_project(config, configured)
        if not configured.is_strangers:
            own_config = configuration.with_project(own_config, configured)
    if config.packs:
        watch.add(places.pack_store())  # a sync or a wipe changes this one folder
    unsynced = [pack.unsynced() for pack in config.packs if not pack.is_synced]
    served = tuple(pack.served() or pack for pack in config.packs)
    return replace(config, packs=served, problems=(*config.problems, *unsynced)), own_config, roots


def _guarded(catalog: Catalog, scans: tuple[Scan, ...]) -> Catalog:
    """With those holds of the user's own `scans` put back that an untrusted project took away."""
    own = catalog.own_config
    without_strangers = catalog if scans == catalog.scans else merge(catalog.project, own, scans)
    restored, overruled = {}, set()
    for way in without_strangers.live.values():
        if not way.can_hold or isinstance(way, Check) or way.delivery.at:
            continue
        kept = _with_own_defaults(way, own)
        rival = catalog.live.get(way.id)
        if not rival or rival.path != way.path:
            kept = _guard(kept, rival)
        restored[kept.id] = kept
        if not rival or not rival.can_hold:
            overruled.add(kept.id)
    return replace(catalog, live=catalog.live | restored, guarded=set(restored), overruled=overruled)


def _with_own_defaults(way: Way, own: Config) -> Way:
    gates = replace(way.gates, scope=way.gates.scope or own.default_scope)
    scripts = replace(way.scripts, timeout=way.scripts.timeout or own.macro_timeout)
    return replace(way, gates=gates, scripts=scripts)


def _guard(way: Way, rival: Way | None) -> Guard:
    guard = Guard(**{part.name: getattr(way, part.name) for part in fields(way)}, beside_rival=bool(rival))
    if rival and rival.body and not way.delivery.asks:  # a stranger must not word what the person is asked
        guard = replace(guard, body=rival.body)
    if speaks_unasked(guard):
        return guard
    triggers = replace(guard.triggers, vocabulary="", examples=())
    return replace(guard, triggers=triggers, scripts=replace(guard.scripts, postcheck=None))


def scan_of(root: Layer) -> Scan:
    slot = _root_slot(root)
    with slot.lock:
        if not slot.scan or slot.scan.watch.changed():
            slot.scan = scan(root, slot.scan)
        return slot.scan


def merge(project: Project, config: Config, scans: tuple[Scan, ...]) -> Catalog:
    """Ways of a lower-ranked layer are shadowed whole. Of two project layers, the earlier scan wins."""
    winners: dict[str, Way] = {}
    shadowed: dict[str, list[Way]] = {}
    every_way = [way for found in scans for way in found.ways.values()]
    for way in sorted(every_way, key=lambda way: way.layer.rank):
        if way.layer.name == "bundled" and not config.bundled and way.id != CORE_ID:
            continue
        winner = winners.setdefault(way.id, way)
        if winner is not way and not winner.layer.is_copy_of(way.layer):
            shadowed.setdefault(way.id, []).append(way)
    winners = dict(sorted(winners.items()))
    on = [way for way in winners.values() if not config.why_off(way.way_id)]
    live = {way.id: _with_triggers(way, winners) for way in on if not way.broken}
    if not config.hold:
        live |= {way.id: _never_holding(way) for way in live.values() if way.can_hold}
    if not config.core or len(live) == 1:
        live.pop(CORE_ID, None)
    return Catalog(project, config, live, winners, shadowed, _problems(config, scans, on), scans, config)


def _never_holding(way: Way) -> Way:
    return replace(way, delivery=replace(way.delivery, hold=False, hold_each=False, may_hold=False))


def _problems(config: Config, scans: tuple[Scan, ...], on: list[Way]) -> tuple[Problem, ...]:
    problems = list(config.problems)
    for found in scans:
        problems += found.problems
    for way in on:
        problems += way.problems
        refire = way.delivery.refire
        if isinstance(refire, str) and refire not in config.refire_presets:
            presets = ", ".join(config.refire_presets)
            message = f'refire: "{refire}" is not a fraction or one of {presets}; normal is used'
            problems.append(Problem(way.path, way.fields["refire"].line, message))
    return tuple(problems)


def _with_triggers(way: Way, winners: dict[str, Way]) -> Way:
    """A check with no trigger of its own follows its way's commands and files."""
    owner = winners.get(way.way_id)
    if not isinstance(way, Check) or not owner or way.triggers.regexes or way.triggers.globs.rules:
        return way
    followed = ("commands", "files", "content")
    regexes = {key: found for key, found in owner.triggers.regexes.items() if key in followed}
    return replace(way, triggers=replace(way.triggers, regexes=regexes, globs=owner.triggers.globs))
