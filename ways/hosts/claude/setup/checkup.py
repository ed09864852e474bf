"""What `ways doctor` asks of Claude Code: its settings, our wiring, its version and a real hook call."""

from collections.abc import Iterator
from pathlib import Path

from ways.base import files, launcher, places
from ways.hosts import versions
from ways.hosts.claude import folders, settings
from ways.hosts.claude.setup import marketplace, plugin, policies, wiring
from ways.hosts.setup import Diagnosis, Survey


def survey(project: Path) -> Survey:
    every_file = settings.read_all(project, settings.start_folder(project))
    serving = marketplace.serving(project, every_file)
    ours = [handler for handler in wiring.handlers(every_file, serving) if handler.is_ours]
    at_root = [handler for handler in wiring.handlers(settings.read_all(project)) if handler.is_ours]
    pasted = sorted({handler.file for handler in ours + at_root if not handler.is_in_plugin})
    is_installed = plugin.is_ours() or any(marketplace.recorded().values()) or bool(pasted)
    argv = next((handler.argv for handler in ours if handler.scope == "plugin"), launcher.hook_argv())
    return Survey(bool(ours or serving), is_installed, pasted, list(argv))


def diagnose(project: Path, wants_mod: bool, was_relayed: bool | None) -> Iterator[Diagnosis]:
    every_file = settings.read_all(project, settings.start_folder(project))
    serving = marketplace.serving(project, every_file)
    handlers = wiring.handlers(every_file, serving)
    ours = [handler for handler in handlers if handler.is_ours]
    client = versions.installed("claude")
    for file in every_file:
        if file.problem:
            yield Diagnosis("fault", "hook", f"{places.pretty(file.path)}: {file.problem}", "mend that file")
    for block in policies.blocks(every_file, ours):
        yield Diagnosis("fault", "hook", block.cause, block.fix)
    yield _wiring(ours)
    if serving:
        yield _marketplace(serving)
    yield from _other_programs(handlers)
    yield _version(client)
    if not wants_mod:
        yield Diagnosis("ok", "serving", "the command hooks, since the mod is turned off")
    elif obstacle := _mod_obstacle(ours, client) or next(policies.mod_blocks(every_file), None):
        yield Diagnosis("note", "serving", f"the command hooks: {obstacle.cause}", obstacle.fix)
    elif was_relayed is None:
        yield Diagnosis("ok", "serving", "not known until a session has run in this project")
    elif was_relayed:
        yield Diagnosis("ok", "serving", "the mod")
    else:
        fix = "start a new session; if that is no better, `claude --debug` says why the mod did not load"
        yield Diagnosis("note", "serving", "the command hooks, in the last session", fix)


def _mod_obstacle(ours: list[wiring.Handler], client: versions.Version | None) -> policies.Block | None:
    if not any(handler.is_in_plugin for handler in ours):
        return policies.Block("the mod takes over only our plugin's hooks", "run `ways install` instead")
    for fault in plugin.mod_faults().glob("*"):
        if not client or versions.parse(fault.name) == client:
            cause = f"the mod does not work with Claude Code {fault.name} ({files.read_text(fault)})"
            return policies.Block(cause, "upgrade ways, or run `ways install` to try the mod again")
    if any(plugin.outdated_in_mod()):
        return policies.Block("the mod is missing or out of date", "run `ways install`")
    if client and client < plugin.OLDEST_FOR_MOD:
        return policies.Block("this Claude Code is too old for the mod", "run `claude update`")
    return None


def _wiring(ours: list[wiring.Handler]) -> Diagnosis:
    if not ours:
        fix = "run `ways install`, or for Codex, `ways install --host codex`"
        return Diagnosis("fault", "hook", "ways is not wired into Claude Code", fix)
    where = " and ".join(sorted({places.pretty(handler.file) for handler in ours}))
    missing = []
    for event in plugin.EVENTS:
        # Equal handlers in settings files run once; the same one in a plugin runs as well.
        distinct = {(handler.is_in_plugin, handler.argv) for handler in ours if handler.event == event}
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
    if not (found.data / "hook").is_file():
        return Diagnosis("note", "plugin", f"{found.key} has no environment yet", "start a session")
    unused = f", so {places.pretty(folders.plugin())} is not loaded" if plugin.is_ours() else ""
    return Diagnosis("ok", "plugin", f"{found.key} from the marketplace{unused}")


def _other_programs(handlers: list[wiring.Handler]) -> Iterator[Diagnosis]:
    with_args = [handler for handler in handlers if handler.is_ours and len(handler.argv) > 1]
    if shared := [handler.file for handler in with_args if handler.scope in ("project", "local")]:
        message = (
            f"{places.pretty(shared[0])} wires ways with `args`; Copilot CLI reads that file too, "
            "drops them, and then denies every tool call"
        )
        yield Diagnosis("note", "hook", message, "paste `ways install --print` again")
    if rivals := [handler.file for handler in handlers if handler.is_agent_ways]:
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
