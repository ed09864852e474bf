"""Claude Code as a Host."""

from typing import TYPE_CHECKING

from ways.hosts import answer
from ways.hosts.claude import context, launch, payload, prompts, settings, transcript, window
from ways.hosts.claude.transcript import filed_under
from ways.hosts.event import Event, Reply
from ways.hosts.host import HasLoaded, Host, Launch, Transcript, Wire

if TYPE_CHECKING:
    from ways.hosts.setup import Setup


def _encode(event: Event | None, reply: Reply) -> bytes:
    said = answer.of(event, reply, is_watched=event is not None and _is_watched(event))
    if not reply.asks_after:
        said["askAfter"] = False
    if event and event.call.task and reply.for_task:
        prompt = f"{event.call.task.text}\n\n{reply.for_task}"
        answer.specific(said, event)["updatedInput"] = {**event.payload["tool_input"], "prompt": prompt}
    return answer.encoded(said)


def _is_watched(event: Event) -> bool:
    started_by = event.environment.get("CLAUDE_CODE_ENTRYPOINT", "")
    return bool(started_by) and not started_by.startswith("sdk")


def _is_attended(event: Event) -> bool:
    if said := event.environment.get("CLAUDE_CODE_SESSION_ATTENDED"):
        return said == "1"
    return event.environment.get("CLAUDE_CODE_ENTRYPOINT") == "cli"


def _has_loaded(event: Event) -> HasLoaded:
    from ways.hosts.claude import loaded  # only a way with `include:` needs it

    if not event.agent.started_in:  # a command's question, and no session's event
        return lambda path, text, before_call: False
    return loaded.Loaded(event, event.agent.started_in).has


class Claude(Host):
    name = "claude"
    title = "Claude Code"
    option = ""
    wire = Wire(payload.parse, _encode, prompts.typed_part, prompts.attached)
    transcript = Transcript(
        find=transcript.transcript_of,
        usage=transcript.usage,
        last_reply=transcript.last_reply,
        changes=context.changes,
        has_loaded=_has_loaded,
        same_response=transcript.same_response,
        forked_from=context.forked_from,
        wait=transcript.wait_for_transcript,
        rewound_to=context.rewound_to,
    )
    launch = Launch(
        window.window,
        _is_attended,
        launch.launch_options,
        launch.origin,
        launch.preamble,
        settings.enabled_plugins,
    )
    has_dialog = True
    passes_tasks = True
    sandbox_writes_ways = False
    has_own_environment = True

    @property
    def setup(self) -> "Setup":
        from ways.hosts.claude.setup import installer

        return installer.SETUP

    # For commands, which have no event to go by.
    transcript_folder = staticmethod(filed_under)
    start_folder = staticmethod(settings.start_folder)
    stated_window = staticmethod(window.stated)
    shell_call = staticmethod(payload.shell_call)
    idle_event = staticmethod(payload.idle_event)
