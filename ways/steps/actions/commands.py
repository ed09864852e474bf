"""native_api: running, starting and finding programs."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import Any

from ways import shell
from ways.base import process
from ways.base.errors import WaysError
from ways.hosts.fields import current_session
from ways.scripts import environment
from ways.steps import quoting, template, values
from ways.steps.expression import Pending
from ways.steps.frame import Failure, Frame, path_of
from ways.steps.values import StepResult
from ways.trust import gate

TIMEOUT = 300.0
MAX_OUTPUT = 16 << 20


def environment_for(source: str, called: Iterable[str], frame: Frame) -> dict[str, str]:
    """As for a shell macro: the session's variables, and what the source names or its tools need."""
    named = environment.names_in(source)
    computed = [name for name in environment.COMPUTED if name in named and frame.run.origin != "shell"]
    given = {name: os.environ[name] for name in (*environment.SESSION, *computed) if name in os.environ}
    if session := current_session():
        given.setdefault("CLAUDE_SESSION_ID", session)
    given["CLAUDE_PROJECT_DIR"] = str(frame.run.project)
    given |= gate.variables(frame.run.project)
    rules = environment.inheritable(named, called, (*frame.macro.env, "WAYS_QUIET"))
    return environment.build(given, rules, os.environ)


def require_exit(result: process.Result, program: str, output: Any = None, check: bool = True) -> None:
    said = " ".join((result.stderr.strip() or result.stdout.strip())[-500:].split())
    problems = {
        "timeout": f"timed out after {result.seconds:.1f} s; raise the step's timeout",
        "flood": "printed more than the limit; send its output to a file",
        "cancelled": "was cancelled, because a step beside it failed",
        "unstarted": f"could not start: {said}",
    }
    if result.ended:
        raise Failure(f"{program} {problems[result.ended]}", output, is_timeout=result.ended == "timeout")
    if result.code and check:
        message = f"{program} exited with {result.code}"
        if said:
            message += f": {said}"
        raise Failure(message, output)


def _prepared(params: dict[str, Any], frame: Frame) -> tuple[list[str], Path, dict[str, str]]:
    """Raises Pending in a dry run, once all is checked."""
    command = quoting.build(params["command"], frame.names)
    if not command.argv or not command.argv[0] or command.argv == ["bash", "-c", ""]:
        raise WaysError("the command is empty")
    cwd = path_of(params.get("cwd") or ".")
    if not cwd.is_dir():
        raise WaysError(f"there is no folder {cwd} to run in")
    written = values.CONVERTERS["object"](params.get("env", {}))
    own = {name: values.text(value) for name, value in written.items()}
    program = command.argv[0] = os.path.expanduser(command.argv[0])
    if not shutil.which(cwd / program if "/" in program else program, path=own.get("PATH")):
        name = values.shown(program)
        raise WaysError(f"the program {name} was not found; install it or give its full path")
    if frame.run.dry:
        raise Pending
    called = {os.path.basename(word) for word in command.argv}
    if command.is_script and not environment.TOOLS.isdisjoint(re.findall(r"[\w-]+", command.source)):
        called |= shell.words_in(command.source)
    return command.argv, cwd, environment_for(command.source, called, frame) | own | command.variables


def run_command(params: dict[str, Any], frame: Frame) -> StepResult:
    frame = frame.within(values.seconds(params["timeout"]) if "timeout" in params else None)
    check = values.flag(params.get("check", True))
    argv, cwd, env = _prepared(params, frame)
    stdin = values.text(params.get("stdin")).encode(errors="surrogateescape")
    done = process.run(
        argv,
        cwd=cwd,
        env=env,
        timeout=frame.left(TIMEOUT),
        stdin=stdin,
        limit=MAX_OUTPUT,
        cancelled=frame.cancelled,
    )
    stdout = "" if done.ended == "flood" else done.stdout
    main = stdout.rstrip("\r\n")
    if done.code and not main:
        main = done.stderr.strip()  # a failure that is only data would otherwise read as an empty success
    codes = dict.fromkeys(("exit_code", "returncode", "return_code"), done.code)
    result = StepResult(codes | {"stdout": stdout, "stderr": done.stderr, "success": done.code == 0}, main)
    require_exit(done, argv[0] if isinstance(params["command"], list) else "the command", result, check)
    return result


def start_process(params: dict[str, Any], frame: Frame) -> StepResult:
    """It outlives its step, so it cannot go through the runner, which ends all that it starts."""
    argv, cwd, env = _prepared(params, frame)
    with open(path_of(params.get("log_file") or os.devnull), "ab") as log:
        try:
            child = Popen(
                argv, cwd=cwd, env=env, stdin=DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        except ValueError as error:
            raise WaysError(f"{argv[0]} could not start: {error}") from None
    command = template.render(params["command"], frame.names)
    return StepResult({"pid": child.pid, "command": command}, str(child.pid))


def find_executable(params: dict[str, Any], frame: Frame) -> StepResult:
    listed = params.get("candidates", [])
    written = [*(listed if isinstance(listed, list) else [listed]), params.get("name")]
    names = [name for name in map(values.text, written) if name]
    if not names:
        raise WaysError("find_executable needs name or candidates")
    for name in names:
        if found := shutil.which(os.path.expanduser(name)):
            return StepResult({"executable": found, "name": params.get("name", name)}, found)
    hint = values.text(params.get("install_hint")) or "install it"
    raise WaysError(f"{' or '.join(names)} was not found; {hint}")
