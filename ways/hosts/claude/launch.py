"""How, where and by whom an agent was started, which Claude Code's payloads do not say."""

import os
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ways.base import files, places, worktree
from ways.hosts.claude import transcript
from ways.hosts.event import Event
from ways.hosts.fields import mapping_from, safe_name, text
from ways.hosts.host import Origin

_OPTIONS = ("--autocompact", "--team-name", "--agent-name", "--parent-session-id", "--setting-sources")
_WRITE_EXPORTS = ("setup", "sessionstart", "cwdchanged", "filechanged")  # the events, in their order


def command_line(environment: dict[str, str]) -> list[tuple[str, str]]:
    """Each value that the session's client was started with, and the option that it follows."""
    pid = environment.get("CLAUDE_PID", "")
    if not pid.isdecimal():
        return []
    import psutil

    try:
        words = psutil.Process(int(pid)).cmdline()
    except (psutil.Error, OverflowError):
        return []
    found = []
    option = ""
    for word in words:
        if word.startswith("-"):
            option, equals, word = word.partition("=")
            if not equals:
                continue
        found.append((option, word))
    return found


def launch_options(event: Event) -> dict[str, str]:
    """Each takes one value, which a prompt may follow."""
    found = {}
    for option, values in groupby(command_line(event.environment), key=itemgetter(0)):
        if option in _OPTIONS:
            found[option] = next(values)[1]
    return found


def is_attended(event: Event) -> bool:
    if said := event.environment.get("CLAUDE_CODE_SESSION_ATTENDED"):
        return said == "1"
    return event.environment.get("CLAUDE_CODE_ENTRYPOINT") == "cli"


def origin(event: Event, options: dict[str, str]) -> Origin | None:
    if not event.agent.id:
        return _teammate_in_a_pane(options)
    about = about_agent(event.agent.transcript)
    if about.get("taskKind") == "in_process_teammate":
        name = text(about, "name") or event.agent.type or event.agent.id
        return Origin(event.agent.session, teammate=safe_name(name))
    if "toolUseId" in about:
        return Origin(event.agent.session, call=text(about, "toolUseId"))
    if event.agent.id.startswith(f"a{event.agent.type}-"):  # only a teammate's id has its name
        return Origin(event.agent.session, teammate=safe_name(event.agent.type))
    return None


def _teammate_in_a_pane(options: dict[str, str]) -> Origin | None:
    if "--team-name" not in options:
        return None
    lead = safe_name(options.get("--parent-session-id", ""))
    return Origin(lead, teammate=safe_name(options.get("--agent-name") or "teammate"))


def about_agent(own_transcript: Path | None) -> dict[str, Any]:
    try:
        return mapping_from(own_transcript.with_suffix(".meta.json").read_bytes()) if own_transcript else {}
    except OSError:
        return {}


@lru_cache(256)
def session_folder(project_dir: str, cwd: str, main_transcript: str) -> Path:
    """Where the session stands. `/cd` leaves CLAUDE_PROJECT_DIR as it was, but moves the transcript."""
    launched_in, path = Path(project_dir), transcript.locate(main_transcript)
    if not path or not path.parent.name.startswith("-"):
        return launched_in
    filed_under = path.parent.name[: transcript.SLUG_LENGTH]
    for folder in (launched_in, Path(cwd), *Path(cwd).parents):
        if transcript.slug(folder)[: transcript.SLUG_LENGTH] == filed_under:
            break
    else:
        folder = transcript.relocation(path) or launched_in
    entered_a_worktree = worktree.entered(launched_in, folder) != launched_in
    return launched_in if entered_a_worktree else folder


def preamble(event: Event) -> str:
    """The exports that run before each shell command. Hooks write them but do not inherit them."""
    folder = f"{places.claude()}/session-env/{event.agent.session}"
    paths = [event.environment.get("CLAUDE_ENV_FILE", "")]
    with suppress(OSError):
        names = sorted(os.listdir(folder), key=lambda name: (len(name), name))  # hook-2 before hook-10
        for writer in _WRITE_EXPORTS:
            paths += [f"{folder}/{name}" for name in names if name.startswith(f"{writer}-hook-")]
    return "\n".join(files.text_or_empty(Path(path)) for path in paths if path)
