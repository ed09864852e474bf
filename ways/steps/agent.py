"""Agent steps: a child session, or text for the live session."""

from dataclasses import replace
from typing import Any

from ways.base.errors import WaysError
from ways.hosts import registry
from ways.hosts.macros import Question
from ways.steps import template, values
from ways.steps.actions.commands import require_exit
from ways.steps.expression import Pending
from ways.steps.frame import Frame
from ways.trust import gate

_AGENTS = registry.DEFAULT.agents
TIMEOUT = 540.0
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
        frame.run.unsure = True  # so a missing program is a note on the plan
        _AGENTS.executable()
        raise Pending
    chosen = _filled(args, frame)
    question = _question(chosen, values.text(args["input"]), frame)
    result = _AGENTS.ask(question, frame.left(TIMEOUT), frame.cancelled)
    if question.agent and _AGENTS.lacks_the_agent(result):
        name = question.agent
        frame.run.notes.append(f"No agent is named {values.shown(name)}, so the default one took that role.")
        question = replace(question, agent="", instruction=question.instruction or _in_role(name))
        result = _AGENTS.ask(question, frame.left(TIMEOUT), frame.cancelled)
    require_exit(result, _AGENTS.PROGRAM)
    return result.stdout.strip()


def _question(chosen: dict[str, str], written: str, frame: Frame) -> Question:
    tools = chosen.get("tools")
    return Question(
        prompt=chosen["input"],
        template=written,
        agent=chosen.get("agent", ""),
        model=chosen.get("model", ""),
        instruction=_in_role(chosen["role"]) if "role" in chosen else "",
        tools="" if tools == _NO_TOOLS else tools,
        trusts_project=frame.run.origin == "prompt" or gate.is_trusted(frame.run.project),
    )
