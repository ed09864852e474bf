"""What `ways doctor` asks of Codex: our handlers, their launcher, their approval and its version."""

from collections.abc import Iterator
from pathlib import Path

from ways.base import launcher, places
from ways.base.errors import WaysError
from ways.hosts import versions
from ways.hosts.codex import age
from ways.hosts.codex.setup import approval, hook_script, hooks_file
from ways.hosts.codex.setup.hooks_file import HooksFile
from ways.hosts.setup import Diagnosis

_INSTALL = "run `ways install --host codex`"
_APPROVE = "start `codex` and approve the hooks when it asks, or in /hooks"
_OBSTACLES = {
    "unapproved": ("not approved", _APPROVE),
    "changed": ("changed since approval", _APPROVE),
    "disabled": ("switched off", "start `codex` and switch them on in /hooks"),
}


def diagnose(project: Path, wants_mod: bool, was_relayed: bool | None) -> Iterator[Diagnosis]:
    wired = hooks_file.wired_in(project)
    if len(wired) > 1:
        where = " and ".join(map(places.pretty, wired))
        yield _fault(f"wired twice, in {where}", "remove the ways hooks from one of them")
    try:
        file = hooks_file.read(wired[0])
        faults = [*_handlers(file), *_approval(file)]
    except WaysError as error:
        faults = [_fault(str(error), "mend that file")]
    yield from faults
    if not faults and len(wired) == 1:
        yield Diagnosis("ok", "codex", f"wired and approved, in {places.pretty(wired[0])}")
    if problem := age.problem(versions.installed("codex")):
        yield _fault(problem, age.FIX)


def hook_argv(project: Path) -> list[str]:
    """It is never a command read from a file, which may be a project's."""
    command = hook_script.command() if hook_script.is_current() else launcher.hook_command()
    return ["/bin/sh", "-c", command]


def _fault(message: str, fix: str) -> Diagnosis:
    return Diagnosis("fault", "codex", message, fix)


def _handlers(file: HooksFile) -> Iterator[Diagnosis]:
    where = places.pretty(file.path)
    if file.has_bom:
        yield _fault(f"{where}: Codex loads no hook from a file with a BOM", "save it as UTF-8 without one")
    if rejection := file.rejection():
        yield _fault(f"{where}: {rejection}", "take that out")
    fix = _INSTALL
    if file.path != hooks_file.users():
        fix = "paste `ways install --host codex --print` again"
    events = [entry.event for entry in file.ours()]
    if missing := [event for event in hooks_file.EVENTS if event not in events]:
        yield _fault(f"not wired for {', '.join(missing)}", fix)
    if repeated := [event for event in hooks_file.EVENTS if events.count(event) > 1]:
        yield _fault(f"wired twice for {', '.join(repeated)}, in {where}", fix)
    commands = {entry.command for entry in file.ours()}
    if commands - {hook_script.command(), launcher.hook_command()}:
        yield _fault(f"{where} runs another or a deleted copy of ways", fix)
    elif hook_script.command() in commands and not hook_script.is_current():
        script = places.pretty(hook_script.path())
        yield _fault(f"{script} is missing, or runs another or a deleted copy of ways", _INSTALL)


def _approval(file: HooksFile) -> Iterator[Diagnosis]:
    config = approval.read_config()
    if key := approval.off_switch(config):
        where = places.pretty(approval.config_file())
        yield _fault(f"all hooks are switched off in {where}", f"remove `{key} = false` under [features]")
    for status, (words, fix) in _OBSTACLES.items():
        events = [entry.event for entry in file.ours() if approval.status(config, file.path, entry) == status]
        if events:
            yield _fault(f"Codex skips our hooks for {', '.join(events)}: {words}", fix)
