"""How and where Claude Code was started, which its payloads do not say."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from ways.base import worktree
from ways.hosts.claude import transcript

_OPTIONS = ("--autocompact", "--team-name", "--agent-name", "--parent-session-id")
_SLUG_LENGTH = 200  # past this the client cuts a folder's name and adds a digest


def options(environment: Mapping[str, str]) -> dict[str, str]:
    """The values of those command-line options of the client that matter to us."""
    pid = environment.get("CLAUDE_PID", "")
    if not pid.isdecimal():
        return {}
    import psutil

    try:
        words = psutil.Process(int(pid)).cmdline()
    except (psutil.Error, OverflowError):
        return {}
    found = {}
    for word, following in zip(words, [*words[1:], ""], strict=True):
        name, equals, value = word.partition("=")
        if name in _OPTIONS:
            found[name] = value if equals else following
    return found


@lru_cache(256)
def session_folder(started_in: Path, cwd: Path, main_transcript: Path | None) -> Path:
    """Where the session stands. `/cd` leaves CLAUDE_PROJECT_DIR as it was, but moves the transcript."""
    if not main_transcript or not main_transcript.parent.name.startswith("-"):
        return started_in
    filed_under = main_transcript.parent.name[:_SLUG_LENGTH]
    for folder in (started_in, cwd, *cwd.parents):
        if transcript.slug(folder)[:_SLUG_LENGTH] == filed_under:
            break
    else:
        folder = transcript.relocation(main_transcript) or started_in
    entered_a_worktree = worktree.root(started_in, folder) != started_in
    return started_in if entered_a_worktree else folder
