"""Where an agent type is defined, and a child `claude -p` that answers one prompt."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ways.base import places, process
from ways.base.errors import WaysError

PROGRAM = "claude"
NO_TOOLS = "none"
# What ties a process to the session that started it. The rest, sign-in included, is the child's too.
_OF_THE_PARENT = (
    "CLAUDECODE",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_SESSION_ID",
    "CLAUDE_AGENT_ID",
    "CLAUDE_ENV_FILE",
)
_OF_THE_CHILD = {
    "WAYS_QUIET": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or `@.env` anywhere in the input would attach that file
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS": "1",  # or it would run git status and log in this folder
}


class Question(NamedTuple):
    prompt: str
    template: str  # the prompt as its author wrote it, before any value was filled in
    agent: str = ""
    model: str = ""
    role: str = ""  # a sentence that is added to the system prompt
    tools: str = ""  # names joined by commas, or NO_TOOLS; empty for the usual ones


def definition(agent_type: str, project: Path | None) -> Path:
    """The project's, or with none, the user's."""
    root = project / ".claude" if project else places.claude()
    return root / "agents" / f"{agent_type}.md"


def ask(
    question: Question, is_trusted: bool, timeout: float, cancelled: Callable[[], bool]
) -> process.Result:
    prompt = question.prompt
    if prompt.startswith("/") and not question.template.startswith("/"):
        prompt = f" {prompt}"  # a leading slash would run a command, and only the author may ask for that
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_THE_PARENT}
    return process.run(
        _command_line(question, is_trusted),
        cwd=os.getcwd(),
        env=inherited | _OF_THE_CHILD,
        timeout=timeout,
        stdin=prompt.encode(errors="replace"),
        cancelled=cancelled,
    )


def lacks_the_agent(result: process.Result) -> bool:
    return bool(result.code) and result.stderr.startswith("--agent ") and "not found" in result.stderr


def _command_line(question: Question, is_trusted: bool) -> list[str]:
    argv = [executable(), "-p", "--no-session-persistence"]
    if question.agent:
        argv.append(f"--agent={question.agent}")
    if question.model:
        argv.append(f"--model={question.model}")
    if question.role:
        argv.append(f"--append-system-prompt={question.role}")
    if question.tools == NO_TOOLS:
        argv += ["--tools=", "--strict-mcp-config"]
    elif question.tools:
        argv.append(f"--allowedTools={question.tools}")
    if not is_trusted:
        # With -p no trust question is asked, and the hooks and servers of a fresh clone would run.
        argv += ["--setting-sources=user", "--strict-mcp-config"]
    return argv


def executable() -> str:
    """`claude` on the PATH, else the program of the session that called us."""
    folders = [folder for folder in os.environ.get("PATH", "").split(":") if folder.startswith("/")]
    on_path = shutil.which(PROGRAM, path=":".join(folders))
    parent = os.path.realpath(f"/proc/{os.environ.get('CLAUDE_PID', 'none')}/exe")
    for candidate in (on_path, os.environ.get("CLAUDE_CODE_EXECPATH"), parent):
        if candidate and os.path.basename(candidate) not in ("node", "bun") and os.access(candidate, os.X_OK):
            return candidate
    raise WaysError("an agent step needs the claude command; install Claude Code, or put it on the PATH")
