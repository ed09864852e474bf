"""Each way in which a client's update could break the mod, as an edit of the installed mod's source."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Break:
    old: str
    new: str
    loses: tuple[str, ...] = ()  # what the broken session cannot deliver by any road

    def __str__(self):
        return self.new.strip()

    def apply(self, folder):
        sources = [path for path in folder.glob("hooks/*.ts*") if self.old in path.read_text()]
        assert sources, f"the mod no longer has {self.old}"
        for path in sources:
            path.write_text(path.read_text().replace(self.old, self.new))


def renamed(old, **options):
    """The last name in the text gets another spelling."""
    return Break(old, re.sub(r"(\w+)(\W*)$", r"\1Gone\2", old), **options)


def without(field):
    """A field of a tool call's event."""
    return Break("...input } = e", f"...input }} = {{ ...e, {field}: undefined }}")


def after_launch(call):
    """It works once, which is when the mod tries it."""
    return Break(call, f"(globalThis.wasTried ? Promise.reject() : (globalThis.wasTried = {call}))")


# The mod finds these out before it takes anything over.
AT_LAUNCH = [
    renamed("$.clock.after("),
    renamed("$.process.open("),
    renamed("$.process.read("),
    renamed("$.process.run("),
    renamed("$.process.send("),
    renamed("$.session.cwd("),
    renamed("$.session.id("),
    renamed("$.session.info("),
    renamed("$.session.model("),
    renamed("$.session.usage("),
    renamed("$.fs.exists("),
    renamed("usage.context"),
    renamed("context.window"),
    renamed("info?.transcriptPath"),
    renamed("})).stdout"),
    Break("{ stdin,", "{ stdinGone: stdin,"),
    renamed(").value"),
    Break("const { token } =", "const { tokenGone: token } ="),
    renamed("piece.text"),
    renamed("e.root"),
    renamed("e.provenance"),
    renamed("e.provides.hooks"),
    renamed("hook.event"),
    renamed("hook.matcher"),
]

# So are these, but the record of a fault needs them, so each session finds them out anew.
UNRECORDED = [renamed("$.process.hookEnv("), renamed("$.session.version(")]

# The client itself refuses to load a mod with one of these.
UNLOADABLE = [
    renamed("$.state.get("),
    renamed("$.state.set("),
    renamed("on('tool.call'"),
    renamed("on('tool.check'"),
]

# These show only once it has taken over.
IN_SESSION = [
    renamed("{ deny:"),
    renamed("$.agent.list("),
    renamed("$.session.messages("),
    renamed("each.id"),
    renamed("agent.type"),
    renamed("e.origin"),
    renamed("next.signal"),
    renamed("ran.isError"),
    renamed("ran.text"),
    renamed("ran.result"),
    renamed("{ ...e, context:"),
    renamed("'string', e.text", loses=("WORD-WAY", "MACRO-RAN")),
    without("tool"),
    after_launch("$.session.usage()"),
    after_launch("$.session.id()"),
    after_launch("$.session.cwd()"),
    Break("  const signal =", "  if (!next.error) throw new Error('unforeseen')\n  const signal ="),
    Break("  const typed =", "  if (!next.error) throw new Error('unforeseen')\n  const typed ="),
    Break(
        "  const outcome = outcomeOf(",
        "  const outcome = outcomeOfGone(",
        loses=("OUTPUT-WAY", "FAILURE-WAY", "FILE-WAY", "AGENT-WAY"),
    ),
]

# These it tries at launch once it has heard a turn end.
AT_LATER_LAUNCH = [renamed("$.fs.read("), renamed("$.settings.read(")]

# Each of these has a test of its own.
IGNORED_DENY = Break("{ deny: text }", "next(e)")
IGNORED_CONTEXT = renamed("{ ...ran, context:")
IGNORED_DROP = renamed("{ drop:")
NO_CALL_ID = without("tool_use_id")
UNHEARD_CALLS = renamed("'tool.call', { tool:")
IGNORED_STOP = renamed("{ ...result, additionalContext:")
UNHEARD_STOPS = Break("on('classic.Stop', ", "on('classic.Stop', { cwd: 'nowhere' }, ")

# No way and no hold depends on these.
HARMLESS = [
    renamed("$.command.register("),
    renamed("$.process.signal("),
    renamed("$.prompt.fill("),
    renamed("$.prompt.read("),
    renamed("$.ui.resolve("),
    renamed("verdict.refuse"),
]

# Without one of these, a fault is still told.
IN_REPORTING = [renamed("$.fs.write("), renamed("$.session.append("), renamed("$.ui.log(")]

ALL = [
    *AT_LAUNCH,
    *AT_LATER_LAUNCH,
    *UNRECORDED,
    *UNLOADABLE,
    *IN_SESSION,
    IGNORED_DENY,
    IGNORED_CONTEXT,
    IGNORED_DROP,
    NO_CALL_ID,
    UNHEARD_CALLS,
    IGNORED_STOP,
    UNHEARD_STOPS,
    *HARMLESS,
    *IN_REPORTING,
]
