"""The hosts that we serve, and which of them is asking."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ways.hosts.claude import context, launch, payload, prompts, settings, transcript, window
from ways.hosts.claude.transcript import filed_under
from ways.hosts.codex import payload as codex
from ways.hosts.codex import rollout
from ways.hosts.event import Event
from ways.hosts.host import HasLoaded, Host, Launch, Transcript, Wire

if TYPE_CHECKING:
    from ways.hosts.setup import Setup, Survey


def _claude_has_loaded(event: Event) -> HasLoaded:
    from ways.hosts.claude import loaded  # only a way with `include:` needs it

    if not event.agent.started_in:  # a command's question, and no session's event
        return lambda path, text, before_call: False
    return loaded.Loaded(event, event.agent.started_in).has


class Claude(Host):
    name = "claude"
    title = "Claude Code"
    option = ""
    wire = Wire(payload.parse, payload.encode, prompts.typed_part, prompts.attached)
    transcript = Transcript(
        find=transcript.transcript_of,
        usage=transcript.usage,
        last_reply=transcript.last_reply,
        changes=context.changes,
        has_loaded=_claude_has_loaded,
        same_response=transcript.same_response,
        forked_from=context.forked_from,
        wait=transcript.wait_for_transcript,
        rewound_to=context.rewound_to,
    )
    launch = Launch(
        window.window,
        launch.is_attended,
        launch.launch_options,
        launch.origin,
        launch.preamble,
        settings.enabled_plugins,
    )
    has_dialog = True
    passes_tasks = True
    sandbox_writes_ways = False
    has_own_environment = True

    # For commands, which have no event to go by.
    transcript_folder = staticmethod(filed_under)
    start_folder = staticmethod(settings.start_folder)
    stated_window = staticmethod(window.stated)
    shell_call = staticmethod(payload.shell_call)
    idle_event = staticmethod(payload.idle_event)


class Codex(Host):
    name = "codex"
    title = "Codex"
    option = " --host codex"
    wire = Wire(codex.parse, codex.encode, codex.typed_part, for_script=codex.for_script)
    transcript = Transcript(
        find=rollout.find,
        usage=rollout.usage,
        last_reply=rollout.last_reply,
        changes=rollout.changes,
        has_loaded=rollout.has_loaded,
        same_response=codex.same_response,
        forked_from=rollout.forked_from,
    )
    launch = Launch(rollout.window, rollout.is_attended)
    has_dialog = False  # it drops an `ask`, and runs the call
    passes_tasks = False  # a task is encrypted, and changing a call would also grant it permission
    sandbox_writes_ways = True  # it keeps only `.git`, `.codex` and `.agents` read-only
    has_own_environment = False  # terminals share one server, whose hooks have the first terminal's


DEFAULT = Claude()  # also for a question that no session asks
_CODEX = Codex()
HOSTS = {host.name: host for host in (DEFAULT, _CODEX)}


def of_payload(sent: dict[str, Any]) -> Host:
    """No variable names Codex, and either host may be started from the other's shell."""
    path = sent.get("transcript_path", "")
    if path is None:  # `codex exec --ephemeral`
        return _CODEX
    return of_transcript(str(path))


def of_transcript(path: str) -> Host:
    return _CODEX if path.rpartition("/")[2].startswith("rollout-") else DEFAULT


def setup(host: Host) -> "Setup":
    from ways.hosts.claude.setup import installer  # no hook needs these
    from ways.hosts.codex.setup import installer as codex_installer

    return codex_installer.SETUP if host is _CODEX else installer.SETUP


def surveys(project: Path) -> dict[Host, "Survey"]:
    return {host: setup(host).survey(project) for host in HOSTS.values()}
