"""The checks behind `ways doctor`."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ways import client
from ways.base import macro_files, places, process, trust
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog import layers
from ways.catalog.layers import Catalog
from ways.hosts.claude import payload, plugin, policies, settings, wiring
from ways.session.store import Store
from ways.transport import starting

RECENT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Finding:
    level: str  # ok, note or fault
    topic: str
    message: str
    fix: str = ""


_SANDBOXED = Finding(
    "note",
    "sandbox",
    "this shell is in a sandbox, such as that of Claude Code's Bash tool, so the hook call, daemon and "
    "database were not checked; hooks themselves run outside it",
    "run `ways doctor` in a terminal of your own",
)


def examine(project: Project) -> Iterator[Finding]:
    catalog = layers.load(project)
    every_file = settings.read_all(project.root, settings.start_folder(project.root))
    handlers = wiring.handlers(every_file)
    ours = [handler for handler in handlers if handler.is_ours]
    yield from _settings(every_file, ours)
    yield from _wiring(ours)
    yield from _rival(handlers)
    yield _client()
    if _in_sandbox():
        yield _SANDBOXED
    else:
        yield _timed_call(project.root, ours)
        yield _daemon()
        yield _database()
    yield _model(catalog)
    yield from _ways(catalog)
    yield from _scripts(catalog)
    yield _errors()


def _settings(every_file: list[settings.Settings], ours: list[wiring.Handler]) -> Iterator[Finding]:
    for file in every_file:
        if file.problem:
            yield Finding("fault", "hook", f"{places.pretty(file.path)}: {file.problem}", "mend that file")
    for block in policies.blocks(every_file, ours):
        yield Finding("fault", "hook", block.cause, block.fix)


def _wiring(ours: list[wiring.Handler]) -> Iterator[Finding]:
    where = " and ".join(sorted({places.pretty(handler.file) for handler in ours}))
    counts = {event: len({h.identity for h in ours if h.event == event}) for event in plugin.EVENTS}
    if not ours:
        yield Finding("fault", "hook", "ways is not wired into Claude Code", "run `ways install`")
    elif max(counts.values()) > 1:
        fix = "remove the ways hooks from the settings file, or keep them and run `ways uninstall`"
        yield Finding("fault", "hook", f"wired twice, in {where}", fix)
    elif missing := [event for event, count in counts.items() if not count]:
        yield Finding("fault", "hook", f"not wired for {', '.join(missing)}", "run `ways install`")
    elif any(handler.is_stale for handler in ours):
        fix = "run `ways install`, or paste `ways install --print` again"
        yield Finding("fault", "hook", f"{where} runs another or a deleted copy of ways", fix)
    else:
        yield Finding("ok", "hook", f"wired once, in {where}")
    if shared := next((h for h in ours if h.has_args and h.scope in ("project", "local")), None):
        message = (
            f"{places.pretty(shared.file)} wires ways with `args`; Copilot CLI reads that file too, "
            "drops them, and then denies every tool call"
        )
        yield Finding("note", "hook", message, "paste `ways install --print` again")


def _rival(handlers: list[wiring.Handler]) -> Iterator[Finding]:
    if rival := next((handler for handler in handlers if handler.is_agent_ways), None):
        message = f"agent-ways is wired too, in {places.pretty(rival.file)}, so ways will arrive twice"
        yield Finding(
            "fault", "hook", message, "remove its hooks from that file; the ways themselves can stay"
        )


def _client() -> Finding:
    if not (claude := shutil.which("claude")):
        return Finding(
            "note", "client", "claude is not on the PATH, so its version is unknown", "install Claude Code"
        )
    said = process.run([claude, "--version"], cwd="/", env=os.environ, timeout=15).stdout
    if not (version := re.search(r"(\d+)\.(\d+)\.(\d+)", said)):
        return Finding("note", "client", "`claude --version` gave no version", "reinstall Claude Code")
    if tuple(map(int, version.groups())) < plugin.OLDEST_CLIENT and plugin.is_ours():
        fix = "run `claude update`, or put `ways install --print` in settings.json"
        return Finding(
            "fault", "client", f"Claude Code {version[0]} is too old to load our plugin folder", fix
        )
    return Finding("ok", "client", f"Claude Code {version[0]}")


def _in_sandbox() -> bool:
    if client.switched_on("SANDBOX_RUNTIME"):
        return True
    try:
        starting.status(client.address())
    except starting.Unreachable:
        return True
    except TimeoutError:
        pass  # the daemon's own check reports it
    return False


def _timed_call(project: Path, ours: list[wiring.Handler]) -> Finding:
    """A real call of the handler, on an event that goes through the engine and can bring no way."""
    wired = [handler.argv for handler in ours if handler.scope == "plugin"]
    handler = plugin.handler("PreToolUse")
    argv = wired[0] if wired else [handler["command"], *handler["args"]]
    env = {**os.environ, "COPILOT_CLI": ""}  # the call stands for Claude Code's, whoever's shell this is
    for _ in range(3):  # the first may have to start the daemon
        result = process.run(argv, cwd="/", env=env, timeout=30, stdin=payload.idle_event(project))
        if result.code != 0 or result.stderr or "internal error" in result.stdout:
            said = (result.stderr or result.stdout or result.ended).strip()[-300:]
            return Finding(
                "fault", "call", f"the hook failed: {said}", "reinstall ways and run `ways install`"
            )
    return Finding("ok", "call", f"a hook call took {result.seconds * 1000:.0f} ms")


def _daemon() -> Finding:
    if client.switched_on("WAYS_NO_DAEMON"):
        return Finding("note", "daemon", "off, so hooks are slower", "unset WAYS_NO_DAEMON")
    try:
        status = starting.status(client.address())
    except TimeoutError:
        return Finding("fault", "daemon", "it does not answer", "run `ways daemon stop`")
    if not status:
        fix = "set XDG_RUNTIME_DIR to a short path that you own"
        return Finding("fault", "daemon", "a hook call did not start it, so hooks are slow", fix)
    return Finding("ok", "daemon", f"pid {status['pid']}, at most {status['peak_mb']} MB")


def _database() -> Finding:
    store = Store()
    try:
        with store.edit("doctor", "") as record:
            record.epoch += 1
    except WaysError as error:
        return Finding("fault", "state", str(error), f"make {places.pretty(places.state())} writable")
    return Finding("ok", "state", places.pretty(store.path))


def _model(catalog: Catalog) -> Finding:
    if not catalog.config.semantic:
        return Finding("ok", "model", "not needed (semantic: false)")
    from ways.matching.meaning import model

    if not model.can_run():
        return Finding("note", "model", model.NO_RUNTIME, model.NO_RUNTIME_FIX)
    usable, message = model.status(catalog.config.model)
    if usable:
        return Finding("ok", "model", message)
    if catalog.config.model:
        return Finding(
            "fault", "model", message, f"correct model: in {places.pretty(places.personal_config())}"
        )
    return Finding(
        "fault" if model.locate(None) else "note", "model", message, "run `ways install` while online"
    )


def _ways(catalog: Catalog) -> Iterator[Finding]:
    on = [way for way in catalog.ways() if way.id in catalog.live]
    if catalog.config.enabled:
        yield Finding("ok", "ways", f"{len(on)} of {len(catalog.ways())} are on")
    else:
        yield Finding("note", "ways", "all are off", "remove `enabled: false` from the config")
    for problem in catalog.problems:
        yield Finding("fault", "ways", str(problem), "edit that line; `ways author lint` checks the result")
    for way in on:
        if way.macro and not way.script:
            message = f"{places.pretty(way.path)} has macro: {way.macro} and no script"
            yield Finding("fault", "ways", message, "add macro.sh beside it, or remove the key")


def _scripts(catalog: Catalog) -> Iterator[Finding]:
    project = catalog.project.nearest
    scripts = []
    for way in catalog.live.values():
        scripts += [
            (script, way.layer) for script in (way.script if way.macro else None, way.postcheck) if script
        ]
    project_layer = trust.project_layer(project)
    for path in macro_files.under(places.project_macros(project), project_layer.confined_to):
        scripts.append((path, project_layer))
    for script, layer in scripts:
        if refusal := trust.refusal(script, layer):
            level = "fault" if refusal.state == "held" else "note"
            yield Finding(level, "scripts", refusal.cause, refusal.fix)


def _errors() -> Finding:
    log = places.error_log()
    text = log.read_text(errors="replace") if log.is_file() else ""
    recent = [
        line for at, line in re.findall(r"^@(\d+) (.*)", text, re.M) if time.time() - int(at) < RECENT_SECONDS
    ]
    if not recent:
        return Finding("ok", "errors", "none in the last day")
    fix = f"report the traceback in {places.pretty(log)}, then delete that file"
    return Finding("fault", "errors", f"{len(recent)} in the last day; the latest: {recent[-1]}", fix)
