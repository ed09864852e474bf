"""Agent steps: a child `claude -p`, or text for the live session."""

import os
import shutil
from typing import Any

from ways.base import process, trust
from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.actions.commands import require_exit
from ways.steps.expression import Pending
from ways.steps.frame import Frame

TIMEOUT = 540.0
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
_NO_TOOLS = "none"


def _filled(args: dict[str, Any], frame: Frame) -> dict[str, str]:
    filled = template.render(args, frame.names)
    if isinstance(filled.get("tools"), list):
        filled["tools"] = ",".join(map(values.text, filled["tools"])) or _NO_TOOLS
    chosen = {key: values.text(value) for key, value in filled.items()}
    if not chosen["input"].strip():
        raise WaysError("its input is empty, so there is nothing to ask")
    return {key: value for key, value in chosen.items() if key == "input" or value not in ("", "default")}


def _in_role(name: str) -> str:
    return f"Take the role of {values.shown(name)} for this request."


def tell_session(args: dict[str, Any], frame: Frame) -> None:
    chosen = _filled(args, frame)
    lead = [_in_role(chosen["role"])] if "role" in chosen else []
    if "agent" in chosen:
        lead.append(f"Hand this request to the {values.shown(chosen['agent'])} agent, if there is one.")
    if "model" in chosen:
        frame.run.notes.append(f"A macro cannot change a live session's model; type /model {chosen['model']}")
    frame.run.messages.append("\n".join([*lead, chosen["input"]]))


def ask(args: dict[str, Any], frame: Frame) -> str:
    if frame.run.dry:
        frame.run.unsure = True  # so a missing client is a note on the plan
        _client()
        raise Pending
    chosen = _filled(args, frame)
    # The client would run a leading slash as a command; only the author may ask for that.
    gap = " " * (chosen["input"].startswith("/") and not values.text(args["input"]).startswith("/"))
    result = _child(chosen, gap + chosen["input"], frame)
    if result.code and result.stderr.startswith("--agent ") and "not found" in result.stderr:
        name = chosen.pop("agent")
        frame.run.notes.append(f"No agent is named {values.shown(name)}, so the default one took that role.")
        result = _child({"role": name} | chosen, gap + chosen["input"], frame)
    require_exit(result, "claude")
    return result.stdout.strip()


def _child(chosen: dict[str, str], prompt: str, frame: Frame) -> process.Result:
    argv = [_client(), "-p", "--no-session-persistence"]
    argv += [f"--{key}={chosen[key]}" for key in ("agent", "model") if key in chosen]
    if "role" in chosen:
        argv.append(f"--append-system-prompt={_in_role(chosen['role'])}")
    if chosen.get("tools") == _NO_TOOLS:
        argv += ["--tools=", "--strict-mcp-config"]
    elif "tools" in chosen:
        argv.append(f"--allowedTools={chosen['tools']}")
    if frame.run.caller != "prompt" and not trust.is_listed(frame.run.project):
        # With -p the client asks no trust question, and would run the hooks and servers of a fresh clone.
        argv += ["--setting-sources=user", "--strict-mcp-config"]
    env = {name: value for name, value in os.environ.items() if name not in _OF_THE_PARENT}
    return process.run(
        argv,
        cwd=os.getcwd(),
        env=env | _OF_THE_CHILD,
        timeout=frame.left(TIMEOUT),
        stdin=prompt.encode(errors="replace"),
        cancelled=frame.cancelled,
    )


def _client() -> str:
    """`claude` on the PATH, else the program of the session that called us."""
    folders = [folder for folder in os.environ.get("PATH", "").split(":") if folder.startswith("/")]
    parent = os.path.realpath(f"/proc/{os.environ.get('CLAUDE_PID', 'none')}/exe")
    for candidate in (
        shutil.which("claude", path=":".join(folders)),
        os.environ.get("CLAUDE_CODE_EXECPATH"),
        parent,
    ):
        if candidate and os.path.basename(candidate) not in ("node", "bun") and os.access(candidate, os.X_OK):
            return candidate
    raise WaysError("an agent step needs the claude command; install Claude Code, or put it on the PATH")
