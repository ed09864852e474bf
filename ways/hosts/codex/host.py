"""Codex CLI as a Host."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ways.base import screen
from ways.base.project import Project
from ways.hosts import answer, texts
from ways.hosts.codex import payload, rollout
from ways.hosts.event import Event, Reply
from ways.hosts.fields import safe_name, text
from ways.hosts.host import HasLoaded, Host, Launch, Transcript, Wire

if TYPE_CHECKING:
    from ways.hosts.setup import Setup


def _encode(event: Event | None, reply: Reply) -> bytes:
    """One key that Codex does not know voids the whole answer."""
    if event and event.kind == "stop" and reply.context:  # it takes no context here, only a reason to go on
        said = answer.of(event, replace(reply, context=""), is_watched=True)
        return answer.encoded(said | {"decision": "block", "reason": screen.lines(reply.context)})
    return answer.encoded(answer.of(event, reply, is_watched=True))


def _has_loaded(event: Event) -> HasLoaded:
    loaded = ""
    if event.agent.transcript and event.agent.started_in:
        loaded = rollout.agents_md(event.agent.transcript, event.prompt_id or event.context.source)
    return lambda path, text, before_call: bool(loaded) and texts.holds(loaded, text)


def _window(event: Event, model: str, maximum: int, options: dict[str, str]) -> int:
    return rollout.window(event.agent.transcript) if event.agent.transcript else 0


def _is_attended(event: Event) -> bool:
    """Only the main agent's thread says what started it: a terminal, an editor, or `codex exec`."""
    main = event.agent.transcript
    if main and event.agent.id:
        main = rollout.of_thread(event.agent.session, main)
    return text(rollout.header(main), "source") in ("cli", "vscode")


def _forked_from(event: Event) -> str:
    return safe_name(text(rollout.header(event.agent.transcript), "forked_from_id"))


def _transcript_of(session: str, agent: str, project: Project, main: str) -> Path | None:
    return rollout.of_thread(agent or session, Path(main))


class Codex(Host):
    name = "codex"
    title = "Codex"
    option = " --host codex"
    wire = Wire(payload.parse, _encode, payload.typed_part, for_script=payload.for_script)
    transcript = Transcript(
        find=_transcript_of,
        usage=rollout.usage,
        last_reply=rollout.last_reply,
        changes=rollout.changes,
        has_loaded=_has_loaded,
        same_response=payload.same_response,
        forked_from=_forked_from,
    )
    launch = Launch(_window, _is_attended)
    has_dialog = False  # it drops an `ask`, and runs the call
    passes_tasks = False  # a task is encrypted, and changing a call would also grant it permission
    sandbox_writes_ways = True  # it keeps only `.git`, `.codex` and `.agents` read-only
    has_own_environment = False  # terminals share one server, whose hooks have the first terminal's

    @property
    def setup(self) -> "Setup":
        from ways.hosts.codex.setup import installer

        return installer.SETUP
