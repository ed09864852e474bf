"""What `ways doctor` asks of Claude Code: its settings, our wiring, its version and a real hook call."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ways.base import launcher, places
from ways.base.diagnosis import Diagnosis
from ways.hosts import versions
from ways.hosts.claude import marketplace, mod_folder, plugin, policies, settings, wiring

SANDBOXED = Diagnosis(
    "note",
    "sandbox",
    "this shell is in a sandbox, such as that of Claude Code's Bash tool, so the hook call, daemon and "
    "database were not checked; hooks themselves run outside it",
    "run `ways doctor` in a terminal of your own",
)


class Checkup:
    """The settings and handlers that apply in one project."""

    def __init__(self, project: Path) -> None:
        self._files = settings.read_all(project, settings.start_folder(project))
        self._marketplace = marketplace.serving(project, self._files)
        self._handlers = wiring.handlers(self._files, self._marketplace.root if self._marketplace else None)
        self._ours = [handler for handler in self._handlers if handler.is_ours]

    @property
    def is_wired(self) -> bool:
        return bool(self._ours or self._marketplace)

    def installation(self) -> Iterator[Diagnosis]:
        yield from _settings(self._files, self._ours)
        yield _wiring(self._ours)
        if self._marketplace:
            yield _marketplace(self._marketplace)
        yield from _shared_with_copilot(self._ours)
        yield from _rival(self._handlers)
        yield _version(self._client)

    @cached_property
    def _client(self) -> tuple[int, ...] | None:
        """Its version; empty if it gives none, and None if it is not on the PATH."""
        return versions.installed("claude")

    def transport(self, is_wanted: bool, last_was_relayed: bool | None) -> Diagnosis:
        """`last_was_relayed` is of the newest prompt in this project, if there has been one."""
        if not is_wanted:
            return Diagnosis("ok", "serving", "the command hooks, since the mod is turned off")
        if obstacle := self._mod_obstacle():
            return Diagnosis("note", "serving", f"the command hooks: {obstacle.cause}", obstacle.fix)
        if last_was_relayed is None:
            return Diagnosis("ok", "serving", "the mod should; no session has shown it yet")
        if last_was_relayed:
            return Diagnosis("ok", "serving", "the mod")
        fix = "start a new session; if that is no better, `claude --debug` says why the mod did not load"
        return Diagnosis("note", "serving", "the command hooks, in the last session", fix)

    def _mod_obstacle(self) -> policies.Block | None:
        if not any(handler.scope in ("plugin", "marketplace") for handler in self._ours):
            return policies.Block("the mod takes over only our plugin's hooks", "run `ways install` instead")
        if fault := self._mod_fault():
            return fault
        if not mod_folder.is_current():
            return policies.Block("the mod is missing or out of date", "run `ways install`")
        if self._client and self._client < mod_folder.OLDEST_CLIENT:
            return policies.Block("this Claude Code is too old for the mod", "run `claude update`")
        return next(policies.mod_blocks(self._files), None)

    def _mod_fault(self) -> policies.Block | None:
        for version, fault in mod_folder.faults().items():
            if not self._client or versions.parse(version) == self._client:
                cause = f"the mod does not work with Claude Code {version} ({fault})"
                return policies.Block(cause, "upgrade ways, or run `ways install` to try the mod again")
        return None

    def hook_argv(self) -> list[str]:
        """A hook call to try."""
        for handler in self._ours:
            if handler.scope == "plugin":
                return list(handler.argv)
        return launcher.hook_argv()


def _settings(every_file: list[settings.Settings], ours: list[wiring.Handler]) -> Iterator[Diagnosis]:
    for file in every_file:
        if file.problem:
            yield Diagnosis("fault", "hook", f"{places.pretty(file.path)}: {file.problem}", "mend that file")
    for block in policies.blocks(every_file, ours):
        yield Diagnosis("fault", "hook", block.cause, block.fix)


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
        fix = f"mend what {places.pretty(failure)} reports, then start a session"
        return Diagnosis("fault", "plugin", f"{found.key} could not build its environment", fix)
    if not found.is_built:
        return Diagnosis("note", "plugin", f"{found.key} has no environment yet", "start a session")
    unused = f", so {places.pretty(places.plugin())} is not loaded" if plugin.is_ours() else ""
    return Diagnosis("ok", "plugin", f"{found.key} from the marketplace{unused}")


def _shared_with_copilot(ours: list[wiring.Handler]) -> Iterator[Diagnosis]:
    for handler in ours:
        if handler.has_args and handler.scope in ("project", "local"):
            message = (
                f"{places.pretty(handler.file)} wires ways with `args`; Copilot CLI reads that file too, "
                "drops them, and then denies every tool call"
            )
            yield Diagnosis("note", "hook", message, "paste `ways install --print` again")
            return


def _rival(handlers: list[wiring.Handler]) -> Iterator[Diagnosis]:
    for handler in handlers:
        if handler.is_agent_ways:
            message = f"agent-ways is wired too, in {places.pretty(handler.file)}, so ways will arrive twice"
            fix = "remove its hooks from that file; the ways themselves can stay"
            yield Diagnosis("fault", "hook", message, fix)
            return


def _version(version: tuple[int, ...] | None) -> Diagnosis:
    if version is None:
        return Diagnosis(
            "note", "client", "claude is not on the PATH, so its version is unknown", "install Claude Code"
        )
    if not version:
        return Diagnosis("note", "client", "`claude --version` gave no version", "reinstall Claude Code")
    name = f"Claude Code {versions.spell(version)}"
    if version < plugin.OLDEST_CLIENT and plugin.is_ours():
        fix = "run `claude update`, or put `ways install --print` in settings.json"
        return Diagnosis("fault", "client", f"{name} is too old to load our plugin folder", fix)
    return Diagnosis("ok", "client", name)
