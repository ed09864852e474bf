"""The checks behind `ways doctor`."""

import os
import re
import time
from collections.abc import Iterator

from ways import link
from ways.base import macro_files, places, process
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog import config, layers, packs
from ways.catalog.layers import Catalog
from ways.engine import including
from ways.hosts import registry
from ways.hosts.fields import current_session
from ways.hosts.setup import Diagnosis
from ways.session import evidence, log
from ways.session.store import Store
from ways.transport import starting
from ways.trust import gate

RECENT_SECONDS = 24 * 3600
_KEEPS_FAILING = 3  # runs in a row
_SANDBOXED = Diagnosis(
    "note",
    "sandbox",
    "this shell is in a sandbox, such as that of Claude Code's Bash tool, so the hook call, daemon and "
    "database were not checked; hooks themselves run outside it",
    "run `ways doctor` in a terminal of your own",
)


def examine(project: Project) -> Iterator[Diagnosis]:
    catalog = layers.load(project)
    surveys = registry.surveys(project.root)
    hosts = [host for host, survey in surveys.items() if survey.is_wired] or [registry.DEFAULT]
    wants_mod = catalog.config.mod and not link.switched_on("WAYS_NO_DAEMON")
    for host in hosts:
        yield from registry.setup(host).diagnose(project.root, wants_mod, _last_was_relayed(project))
    if _in_sandbox():
        yield _SANDBOXED
    else:
        yield _timed_call(surveys[hosts[0]].hook_argv, project)
        yield _daemon()
        yield _database()
    yield _model(catalog, f"ways install{hosts[0].option}")
    yield from _ways(catalog)
    yield from _scripts(catalog)
    yield from _failing_scripts(catalog)
    yield _errors()


def _last_was_relayed(project: Project) -> bool | None:
    store = Store()
    try:
        session = current_session() or log.latest_session(store, str(project.root))
        return store.read(session, "").is_relayed if session else None
    except WaysError:
        return None  # the database's own check reports it


def _in_sandbox() -> bool:
    if link.switched_on("SANDBOX_RUNTIME"):
        return True
    try:
        starting.status(link.address())
    except starting.Unreachable:
        return True
    except TimeoutError:
        pass  # the daemon's own check reports it
    return False


def _timed_call(argv: list[str], project: Project) -> Diagnosis:
    """A real call of the handler, on an event that goes through the engine and can bring no way."""
    env = {**os.environ, "COPILOT_CLI": ""}  # the call stands for a host's, whoever's shell this is
    event = registry.DEFAULT.idle_event(project.root)
    for _ in range(3):  # the first may have to start the daemon
        result = process.run(argv, cwd="/", env=env, timeout=30, stdin=event)
        if result.code != 0 or result.stderr or "internal error" in result.stdout:
            said = (result.stderr or result.stdout or result.ended).strip()[-300:]
            fix = "reinstall ways and run `ways install`"
            return Diagnosis("fault", "call", f"the hook failed: {said}", fix)
    return Diagnosis("ok", "call", f"a hook call took {result.seconds * 1000:.0f} ms")


def _daemon() -> Diagnosis:
    if link.switched_on("WAYS_NO_DAEMON"):
        return Diagnosis("note", "daemon", "off, so hooks are slower", "unset WAYS_NO_DAEMON")
    try:
        status = starting.status(link.address())
    except TimeoutError:
        return Diagnosis("fault", "daemon", "it does not answer", "run `ways daemon stop`")
    if not status:
        fix = "set XDG_RUNTIME_DIR to a short path that you own"
        return Diagnosis("fault", "daemon", "a hook call did not start it, so hooks are slow", fix)
    return Diagnosis("ok", "daemon", f"pid {status['pid']}, at most {status['peak_mb']} MB")


def _database() -> Diagnosis:
    store = Store()
    try:
        with store.edit("doctor", "") as record:
            record.ledger.count_epoch()
    except WaysError as error:
        return Diagnosis("fault", "state", str(error), f"make {places.pretty(places.state())} writable")
    return Diagnosis("ok", "state", places.pretty(store.path))


def _model(catalog: Catalog, install: str) -> Diagnosis:
    if not catalog.config.semantic:
        return Diagnosis("ok", "model", "not needed (semantic: false)")
    from ways.matching.meaning import model

    if not model.can_run():
        return Diagnosis("note", "model", model.NO_RUNTIME, model.NO_RUNTIME_FIX)
    usable, message = model.status(catalog.config.model)
    if usable:
        return Diagnosis("ok", "model", message)
    if catalog.config.model:
        fix = f"correct model: in {places.pretty(places.personal_config())}"
        return Diagnosis("fault", "model", message, fix)
    fix = f"run `{install}` while online"
    return Diagnosis("fault" if model.locate(None) else "note", "model", message, fix)


def _ways(catalog: Catalog) -> Iterator[Diagnosis]:
    on = [way for way in catalog.ways() if way.id in catalog.live]
    if catalog.config.enabled:
        yield Diagnosis("ok", "ways", f"{len(on)} of {len(catalog.ways())} are on")
    else:
        yield Diagnosis("note", "ways", "all are off", "remove `enabled: false` from the config")
    for problem in (*catalog.problems, *including.problems(catalog)):
        cause, _, fix = str(problem).rpartition("; ")
        if fix not in (packs.SYNC, config.UPGRADE):  # which no edit mends
            cause, fix = str(problem), "edit that line; `ways author lint` checks the result"
        yield Diagnosis("fault", "ways", cause, fix)
    for way in on:
        if way.scripts.macro and not way.scripts.macro_file:
            message = f"{places.pretty(way.path)} has macro: {way.scripts.macro} and no script"
            yield Diagnosis("fault", "ways", message, "add macro.sh beside it, or remove the key")


def _scripts(catalog: Catalog) -> Iterator[Diagnosis]:
    project = catalog.project.nearest
    scripts = [(path, way.layer) for way in catalog.live.values() for path in way.scripts.in_use.values()]
    project_layer = gate.project_layer(project)
    for path in macro_files.under(places.project_macros(project), project_layer.confined_to):
        scripts.append((path, project_layer))
    for script, layer in scripts:
        if refusal := gate.refusal(script, layer):
            is_fault = refusal.state == "changed"
            yield Diagnosis("fault" if is_fault else "note", "scripts", refusal.cause, refusal.fix)


def _failing_scripts(catalog: Catalog) -> Iterator[Diagnosis]:
    try:
        recorded = evidence.of(Store(), str(catalog.project.root))["scripts"]
    except WaysError:
        return  # the database's own check reports it
    for way in catalog.live.values():
        for kind, counts in recorded.get(way.id, {}).items():
            if (path := way.scripts.in_use.get(kind)) and counts["failed_in_a_row"] >= _KEEPS_FAILING:
                message = f"{places.pretty(path)} failed on its last {counts['failed_in_a_row']:,} runs"
                fix = "mend it; its next good run in a session clears this"
                yield Diagnosis("fault", "scripts", message, fix)


def _errors() -> Diagnosis:
    log = places.error_log()
    text = log.read_text(errors="replace") if log.is_file() else ""
    logged = re.findall(r"^@(\d+) (.*)", text, re.M)
    recent = [line for at, line in logged if time.time() - int(at) < RECENT_SECONDS]
    if not recent:
        return Diagnosis("ok", "errors", "none in the last day")
    fix = f"report the traceback in {places.pretty(log)}, then delete that file"
    return Diagnosis("fault", "errors", f"{len(recent)} in the last day; the latest: {recent[-1]}", fix)
