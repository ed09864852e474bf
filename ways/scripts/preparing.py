"""A way's macro or postcheck to a Job, through the trust gate."""

import os
import re
import sys
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ways import shell
from ways.base import files, launcher, places
from ways.base.errors import WaysError
from ways.base.process import Result
from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.scripts import environment, git_views, variables
from ways.scripts.job import Job
from ways.scripts.variables import ScriptCaller
from ways.trust import gate
from ways.trust.gate import Refusal

_UNCONFIRMED = (
    "Unconfirmed: this may have been read with another terminal's environment. "
    "Check the account or context in your own shell before you rely on it."
)
_QUOTED_PROGRAM = re.compile(r"""["'](?:[\w/.-]*/)?([\w-]+)[ "']""")  # the first word of a string
_WHOLE_ENVIRONMENT = {"*": "ways applies these rules to each step of a step macro"}


@lru_cache(256)
def _programs_in(source: str) -> frozenset[str]:
    if not any(tool in source for tool in environment.TOOLS):
        return frozenset()
    return shell.words_in(source)


def prepare(
    way: Way, script: Path, caller: ScriptCaller, config: Config, trigger: dict[str, str]
) -> Job | Refusal:
    if refusal := gate.refusal(script, way.layer, needs_pins=caller.event.host.sandbox_writes_ways):
        return refusal
    caller = replace(caller, under=way.layer.under)
    timeout = way.scripts.timeout or config.macro_timeout
    if script.suffix == ".yaml":
        operands = (str(caller.project_dir), str(script), *way.scripts.env)
        return step_job(launcher.argv("macro", "from-way", "--", *operands), caller, trigger, timeout)
    try:
        source = files.read_text(script)
        argv = _command(script, source, by_shebang=script in (way.scripts.precheck, way.scripts.postcheck))
        named = environment.names_in(source)
        called = _QUOTED_PROGRAM.findall(source) if script.suffix == ".py" else _programs_in(source)
        rules = environment.inheritable(named, called, way.scripts.env)
    except (OSError, WaysError) as error:
        cause = f"{places.pretty(script)}: {files.cause(error)}"
        return Refusal("failed", "Note: this way's macro could not be read.", cause, "mend or remove it")
    if environment.COMMIT_FILES in named and "commit" in trigger.get("WAYS_COMMAND", ""):
        argv = [*launcher.entering("ways.checks.committed_for_script"), str(caller.event.cwd), *argv]
        named |= {"WAYS_COMMAND"}
    given = variables.given(named, caller, trigger)
    if _uses_safe_git(source, way):
        folders = (given.get("WAYS_COMMAND_DIR", caller.cwd), caller.cwd)
        given[environment.GIT_VIEWS] = git_views.prepared(folders)
    return Job(argv, caller.cwd, given, rules, timeout)


def _uses_safe_git(source: str, way: Way) -> bool:
    has_library = "_lib.sh" in source or "shell-library" in source
    return has_library and any("git" in text for text in (source, *way.scripts.requires))


def step_job(argv: list[str], caller: ScriptCaller, trigger: dict[str, str], timeout: float) -> Job:
    """Our own program gets every variable, and gives each step only those that it has a reason to see."""
    given = variables.given(environment.COMPUTED, caller, trigger)
    return Job(argv, caller.cwd, given, _WHOLE_ENVIRONMENT, timeout)


def _command(script: Path, source: str, by_shebang: bool) -> list[str]:
    if script.suffix == ".py":
        # Isolated mode keeps the project off the path. Pins leave `__pycache__` out, so it must not be read.
        bytecode = f"pycache_prefix={places.cache() / 'bytecode'}"
        return [sys.executable, "-I", "-X", "utf8", "-X", bytecode, str(script)]
    with script.open("rb") as file:
        start = file.read(4096)
    if b"\r\n" in start or start.startswith(b"\xef\xbb\xbf"):  # bash would read both as part of a word
        return ["bash", "-c", source, str(script)]
    if by_shebang and source.startswith("#!") and os.access(script, os.X_OK):
        return [str(script)]
    return ["bash", str(script)]


def printed(result: Result) -> str:
    return result.stdout.replace("\r\n", "\n").replace("\0", "").strip("\n").rstrip()


def qualified(text: str, job: Job) -> str:
    if text and environment.UNSURE in job.given and environment.takes_an_account(job.rules):
        return f"{text}\n{_UNCONFIRMED}"
    return text


def failure(result: Result, job: Job) -> str | None:
    """What went wrong, in a few words that are safe to show to the model."""
    if result.ended == "timeout":
        return f"timed out after {job.timeout:g} s"
    if result.ended == "unstarted":
        return "could not be started"
    return f"failed with exit code {result.code}" if result.code else None


def with_last_words(problem: str, result: Result) -> str:
    said = result.stderr.strip().rpartition("\n")[2][:200]
    return f"{problem} ({said})" if said else problem


def notice(script: Path, way: Way, problem: str, result: Result) -> str:
    fix = f"see `ways show way {way.id} --env`" if script == way.scripts.macro_file else "mend it"
    if result.ended == "timeout":
        fix = "speed it up or raise macro_timeout"
    return f"{places.pretty(script)} {with_last_words(problem, result)}; {fix}"
