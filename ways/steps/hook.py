"""What the engine needs from step macros. Nothing here runs one: the hook's own process does that."""

from pathlib import Path

from ways.base import launcher
from ways.base.errors import WaysError
from ways.steps import allowed, stubs
from ways.steps import prompt as typed_prompt
from ways.steps.library import Library


def for_prompt(prompt: str, project: Path, session: str, agent_type: str) -> tuple[str, list[str]] | None:
    """The name of the macro that a prompt calls, and a command line that runs it."""
    library = Library(project)
    try:
        if not (typed := typed_prompt.recognise(prompt, library)):
            return None
    except WaysError:
        return None
    # Just past the limit is enough for the run to refuse it, and still fits in one argument.
    text = prompt.encode(errors="replace")[: typed_prompt.MAX_BYTES + 4].decode(errors="ignore")
    words = (each.replace("\0", "") for each in (str(project), session, agent_type, text))
    return typed.name, launcher.argv("macro", "from-prompt", "--", *words)


def refusal_in_shell(command: str, project: Path, session: str, agent_type: str, scope: str) -> str:
    """Why an agent's Bash call may not run a macro that it names; empty if it may.

    The Bash tool's environment does not say which agent it serves, so only the hook can apply those lists.
    """
    if "macro" not in command or "ways" not in command:
        return ""
    from ways.base import shell

    library = Library(project)
    for simple in (each for line in shell.parse(command) for each in line.commands):
        for stage in simple.stages:
            words = [word.value for word in stage[1:] if not word.value.startswith("-")]
            if shell.program(stage) == "ways" and words[:2] == ["macro", "run"]:
                name = next((word for word in words[2:] if library.find(word)), "")
                try:
                    lists = allowed.deciding(library, allowed.Caller(session, agent_type, scope))
                except WaysError:
                    return ""  # the command itself reports a faulty list
                if name and (reason := lists.why_not(name)):
                    return reason
    return ""


def sync_stubs(project: Path) -> None:
    """Make the `/name` commands current. Does nothing unless the plugin is installed."""
    stubs.sync(project)


def remove_stubs() -> None:
    stubs.remove()
