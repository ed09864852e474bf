"""What `ways doctor` asks of Claude Code: its settings, our wiring, its version and a real hook call."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ways.base import launcher, places
from ways.hosts import versions
from ways.hosts.claude import folders, settings
from ways.hosts.claude.setup import marketplace, mod_folder, plugin, policies, wiring
from ways.hosts.setup import Diagnosis


class _Found(NamedTuple):
    """What applies in one project."""

    files: list[settings.Settings]
    from_marketplace: marketplace.Installed | None
    handlers: list[wiring.Handler]
    ours: list[wiring.Handler]


def _find(project: Path) -> _Found:
    files = settings.read_all(project, settings.start_folder(project))
    serving = marketplace.serving(project, files)
    handlers = wiring.handlers(files, serving.root if serving else None)
    return _Found(files, serving, handlers, [handler for handler in handlers if handler.is_ours])


def is_wired(project: Path) -> bool:
    found = _find(project)
    return bool(found.ours or found.from_marketplace)


def hook_argv(project: Path) -> list[str]:
    for handler in _find(project).ours:
        if handler.scope == "plugin":
            return list(handler.argv)
    return launcher.hook_argv()


def diagnose(project: Path, wants_mod: bool, was_relayed: bool | None) -> Iterator[Diagnosis]:
    found, client = _find(project), versions.installed("claude")
    for file in found.files:
        if file.problem:
            yield Diagnosis("fault", "hook", f"{places.pretty(file.path)}: {file.problem}", "mend that file")
    for block in policies.blocks(found.files, found.ours):
        yield Diagnosis("fault", "hook", block.cause, block.fix)
    yield _wiring(found.ours)
    if found.from_marketplace:
        yield _marketplace(found.from_marketplace)
    yield from _other_programs(found)
    yield _version(client)
    if not wants_mod:
        yield Diagnosis("ok", "serving", "the command hooks, since the mod is turned off")
    elif obstacle := _mod_obstacle(found, client):
        yield Diagnosis("note", "serving", f"the command hooks: {obstacle.cause}", obstacle.fix)
    elif was_relayed is None:
        yield Diagnosis("ok", "serving", "not known until a session has run in this project")
    elif was_relayed:
        yield Diagnosis("ok", "serving", "the mod")
    else:
        fix = "start a new session; if that is no better, `claude --debug` says why the mod did not load"
        yield Diagnosis("note", "serving", "the command hooks, in the last session", fix)


def _mod_obstacle(found: _Found, client: versions.Version | None) -> policies.Block | None:
    if not any(handler.scope in ("plugin", "marketplace") for handler in found.ours):
        return policies.Block("the mod takes over only our plugin's hooks", "run `ways install` instead")
    for version, fault in mod_folder.faults().items():
        if not client or versions.parse(version) == client:
            cause = f"the mod does not work with Claude Code {version} ({fault})"
            return policies.Block(cause, "upgrade ways, or run `ways install` to try the mod again")
    if not mod_folder.is_current():
        return policies.Block("the mod is missing or out of date", "run `ways install`")
    if client and client < mod_folder.OLDEST_CLIENT:
        return policies.Block("this Claude Code is too old for the mod", "run `claude update`")
    return next(policies.mod_blocks(found.files), None)


def _wiring(ours: list[wiring.Handler]) -> Diagnosis:
    if not ours:
        fix = "run `ways install`, or for Codex, `ways install --host codex`"
        return Diagnosis("fault", "hook", "ways is not wired into Claude Code", fix)
    where = " and ".join(sorted({places.pretty(handler.file) for handler in ours}))
    missing = []
    for event in plugin.EVENTS:
        distinct = {handler.identity for handler in ours if handler.event == event}
        if len(distinct) > 1:
            fix = "remove the ways hooks from the settings file, or keep them and run `ways uninstall`"
            return Diagnosis("fault", "hook", f"wired twice, in {where}", fix)
        if not distinct:
            missing.append(event)
    if missing:
        return Diagnosis("fault", "hook", f"not wired for {', '.join(missing)}", "run `ways install`")
    if any(handler.is_stale for handler in ours):
        fix = "run `ways install`, or paste `ways install --print` again"
        return Diagnosis("fault", "hook", f"{where} runs another or a deleted copy of ways", fix)
    return Diagnosis("ok", "hook", f"wired once, in {where}")


def _marketplace(found: marketplace.Installed) -> Diagnosis:
    failure = found.data / "setup.failed"
    if failure.exists():
        fix = f"mend what {places.pretty(failure)} reports, delete that file, then start a session"
        return Diagnosis("fault", "plugin", f"{found.key} could not build its environment", fix)
    if not found.is_built:
        return Diagnosis("note", "plugin", f"{found.key} has no environment yet", "start a session")
    unused = f", so {places.pretty(folders.plugin())} is not loaded" if plugin.is_ours() else ""
    return Diagnosis("ok", "plugin", f"{found.key} from the marketplace{unused}")


def _other_programs(found: _Found) -> Iterator[Diagnosis]:
    shared = [one.file for one in found.ours if one.has_args and one.scope in ("project", "local")]
    if shared:
        message = (
            f"{places.pretty(shared[0])} wires ways with `args`; Copilot CLI reads that file too, "
            "drops them, and then denies every tool call"
        )
        yield Diagnosis("note", "hook", message, "paste `ways install --print` again")
    if rivals := [handler.file for handler in found.handlers if handler.is_agent_ways]:
        message = f"agent-ways is wired too, in {places.pretty(rivals[0])}, so ways will arrive twice"
        fix = "remove its hooks from that file; the ways themselves can stay"
        yield Diagnosis("fault", "hook", message, fix)


def _version(version: tuple[int, ...] | None) -> Diagnosis:
    if version is None:
        message = "claude is not on the PATH, so its version is unknown"
        return Diagnosis("note", "client", message, "install Claude Code")
    if not version:
        return Diagnosis("note", "client", "`claude --version` gave no version", "reinstall Claude Code")
    name = f"Claude Code {versions.spell(version)}"
    if version < plugin.OLDEST_CLIENT and plugin.is_ours():
        fix = "run `claude update`, or put `ways install --print` in settings.json"
        return Diagnosis("fault", "client", f"{name} is too old to load our plugin folder", fix)
    return Diagnosis("ok", "client", name)
