"""Agent steps: a child session, or text for the live session."""

from typing import Any

from ways.base.errors import WaysError
from ways.hosts.macros import agents
from ways.steps import template, values
from ways.steps.actions.commands import require_exit
from ways.steps.expression import Pending
from ways.steps.frame import Frame
from ways.trust import gate

TIMEOUT = 540.0


def _question(args: dict[str, Any], frame: Frame) -> agents.Question:
    filled = template.render(args, frame.names)
    prompt = values.text(filled.pop("input"))
    if not prompt.strip():
        raise WaysError("its input is empty, so there is nothing to ask")
    if isinstance(filled.get("tools"), list):
        filled["tools"] = ",".join(map(values.text, filled["tools"])) or agents.NO_TOOLS
    texts = {key: values.text(value) for key, value in filled.items()}
    chosen = {key: text for key, text in texts.items() if text not in ("", "default")}
    if "role" in chosen:
        chosen["role"] = _in_role(chosen["role"])
    return agents.Question(prompt, values.text(args["input"]), **chosen)


def _in_role(name: str) -> str:
    return f"Take the role of {values.shown(name)} for this request."


def _tell_session(question: agents.Question, frame: Frame) -> None:
    lead = [question.role] if question.role else []
    if question.agent:
        lead.append(f"Hand this request to the {values.shown(question.agent)} agent, if there is one.")
    if question.model:
        frame.run.notes.append(f"A macro cannot change a live session's model; type /model {question.model}")
    frame.run.messages.append("\n".join([*lead, question.prompt]))


def ask(args: dict[str, Any], frame: Frame) -> str | None:
    if frame.macro is frame.run.program.main and not frame.macro.isolated:  # one that is used is never live
        _tell_session(_question(args, frame), frame)
        return None
    if frame.run.dry:
        frame.run.unsure = True  # so a missing program is a note on the plan
        agents.executable()
        raise Pending
    question = _question(args, frame)
    is_trusted = frame.run.origin == "prompt" or gate.is_trusted(frame.run.project)
    result = agents.ask(question, is_trusted, frame.left(TIMEOUT), frame.cancelled)
    if question.agent and agents.lacks_the_agent(result):
        name = question.agent
        frame.run.notes.append(f"No agent is named {values.shown(name)}, so the default one took that role.")
        question = question._replace(agent="", role=question.role or _in_role(name))
        result = agents.ask(question, is_trusted, frame.left(TIMEOUT), frame.cancelled)
    require_exit(result, agents.PROGRAM)
    return result.stdout.strip()
