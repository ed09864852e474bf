"""What `ways doctor` asks of Codex: our handlers, their launcher, their approval and its version."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from ways.base import files, launcher, places
from ways.base.errors import WaysError
from ways.hosts import versions
from ways.hosts.codex import age
from ways.hosts.codex.setup import approval, hook_script, hooks_file
from ways.hosts.codex.setup.hooks_file import Entry
from ways.hosts.fields import part
from ways.hosts.setup import Diagnosis, Survey

_INSTALL = "run `ways install --host codex`"
_APPROVE = "start `codex` and approve the hooks when it asks, or in /hooks"
_FIXES = {
    "not approved": _APPROVE,
    "changed since approval": _APPROVE,
    "switched off": "start `codex` and switch them on in /hooks",
}


def survey(project: Path) -> Survey:
    """The call to try is never a command read from a file, which may be a project's."""
    wired = hooks_file.wired_in(project)
    pasted = [path for path in wired if path != hooks_file.users()]
    command = hook_script.command() if hook_script.is_current() else launcher.hook_command()
    return Survey(bool(wired), bool(wired), pasted, ["/bin/sh", "-c", command])


def diagnose(project: Path, wants_mod: bool, was_relayed: bool | None) -> Iterator[Diagnosis]:
    wired = hooks_file.wired_in(project)
    where = " and ".join(map(places.pretty, wired))
    if len(wired) > 1:
        yield _fault(f"wired twice, in {where}", "remove the ways hooks from one of them")
    try:
        saved = hooks_file.read(wired[0])
        faults = [*_handlers(wired[0], saved), *_approval(wired[0], hooks_file.ours(saved))]
    except WaysError as error:
        faults = [_fault(str(error), "mend that file")]
    yield from faults
    if not faults and len(wired) == 1:
        yield Diagnosis("ok", "codex", f"wired and approved, in {where}")
    if problem := age.problem(versions.installed("codex")):
        yield _fault(problem, age.FIX)


def _fault(message: str, fix: str) -> Diagnosis:
    return Diagnosis("fault", "codex", message, fix)


def _handlers(file: Path, saved: str) -> Iterator[Diagnosis]:
    where, ours = places.pretty(file), hooks_file.ours(saved)
    if saved.startswith(hooks_file.BOM):
        yield _fault(f"{where}: Codex loads no hook from a file with a BOM", "save it as UTF-8 without one")
    if rejection := hooks_file.rejection(saved):
        yield _fault(f"{where}: {rejection}", "take that out")
    fix = _INSTALL if file == hooks_file.users() else "paste `ways install --host codex --print` again"
    events = [entry.event for entry in ours]
    if missing := [event for event in hooks_file.EVENTS if event not in events]:
        yield _fault(f"not wired for {', '.join(missing)}", fix)
    if repeated := [event for event in hooks_file.EVENTS if events.count(event) > 1]:
        yield _fault(f"wired twice for {', '.join(repeated)}, in {where}", fix)
    commands = {entry.command for entry in ours}
    if commands - {hook_script.command(), launcher.hook_command()}:
        yield _fault(f"{where} runs another or a deleted copy of ways", fix)
    elif hook_script.command() in commands and not hook_script.is_current():
        script = places.pretty(hook_script.path())
        yield _fault(f"{script} is missing, or runs another or a deleted copy of ways", _INSTALL)


def _approval(file: Path, ours: list[Entry]) -> Iterator[Diagnosis]:
    config_file = hook_script.codex_home() / "config.toml"
    where = places.pretty(config_file)
    try:
        config = tomllib.loads(files.read_text(config_file))
    except (FileNotFoundError, NotADirectoryError):
        config = {}
    except (OSError, WaysError, ValueError, RecursionError) as error:
        raise WaysError(f"{where}: {files.cause(error)}") from None
    features = part(config, "features")
    key = "hooks" if "hooks" in features else "codex_hooks"
    if features.get(key) is False:
        yield _fault(f"all hooks are switched off in {where}", f"remove `{key} = false` under [features]")
    for state, fix in _FIXES.items():
        if events := [entry.event for entry in ours if approval.status(config, file, entry) == state]:
            yield _fault(f"Codex skips our hooks for {', '.join(events)}: {state}", fix)
