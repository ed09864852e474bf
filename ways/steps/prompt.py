"""Macros typed in Claude Code: `.name args`, `/name args`, and the `.macro` command."""

import os
import re
from typing import Any, NamedTuple

from ways.base import launcher, screen
from ways.base.errors import WaysError, message_for
from ways.base.project import Project
from ways.hosts.macros import menu
from ways.steps import allowed, call, listing, stubs
from ways.steps.library import Library
from ways.steps.model import NAME, Macro

MAX_BYTES = 100_000
MAX_CONTEXT = 9_000  # UTF-16 size, below the client's cap for one answer
_COMMAND = re.compile(rf"(\.|{menu.PREFIX}|/)({NAME})(?:\s+(.*))?", re.DOTALL)
_ABOUT_MACROS = re.compile(rf"\.(macro$|macro\s+(enable|disable)|list\s+macros|set\s+{allowed.KEY})(?!\S)")
_WORD = re.compile(r"""\s*((?:[\w-]+=)?)(?:"([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+))""")
_FLAGS = ("--yes", "--dry-run")


class Typed(NamedTuple):
    name: str  # empty for a command about macros, such as `.macro enable x`
    rest: str
    explicit: bool = False  # it can only have been meant for us


def launch(prompt: str, project: Project, session: str, agent_type: str) -> tuple[str, list[str]] | None:
    """The name of the macro that a prompt calls, and a command line that prints its `answer`."""
    try:
        typed = _recognise(prompt, Library(project))
    except WaysError:
        return None
    if not typed:
        return None
    # Just past the limit is enough for the run to refuse it, and still fits in one argument.
    text = prompt.encode(errors="replace")[: MAX_BYTES + 4].decode(errors="ignore")
    words = [word.replace("\0", "") for word in (str(project.nearest), session, agent_type, text)]
    return typed.name, launcher.argv("macro", "from-prompt", "--", *words)


def _recognise(prompt: str, library: Library) -> Typed | None:
    found = _COMMAND.fullmatch(prompt.strip())
    if not found:
        return None
    lead, name, rest = found[1], found[2], found[3] or ""
    if lead == "/" and (name in menu.BUILT_IN or menu.is_users_own(name, library.project.nearest)):
        return None
    if lead != "." and menu.has_stub(name):
        return Typed(name, rest, explicit=True)
    if _ABOUT_MACROS.match(found[0]):
        return Typed("", rest, explicit=True)
    if (lead, name) == (".", "macro"):
        name = rest.split()[0]
        return Typed(name, rest.removeprefix(name).lstrip(), explicit=True)
    return Typed(name, rest) if library.find(name) else None


def answer(prompt: str, library: Library) -> dict[str, Any]:
    """What the hook should do with the prompt: `context`, `notice` and `block`, and whether it `ran`."""
    try:
        typed = _recognise(prompt, library)
        if not typed:
            return {}
        if len(os.fsencode(prompt)) > MAX_BYTES:
            limit = f"{MAX_BYTES:,} bytes"
            raise WaysError(f"a macro's arguments are limited to {limit}; pass a file's path instead")
        if not typed.name:
            return {"block": True, "notice": _lines(*_manage(prompt.split(), library))}
        return _run(typed, library)
    except Exception as error:
        return {"block": True, "notice": _lines(message_for(error))}


def _lines(*messages: str) -> str:
    """The hook keeps the line breaks of what a macro says, so none may come from a name."""
    return "\n".join(map(screen.line, messages))


def _run(typed: Typed, library: Library) -> dict[str, Any]:
    try:
        macro = library.get(typed.name)
    except WaysError as unknown:
        raise WaysError(f"{unknown} (`ways macro define {typed.name}` starts a new one)") from None
    if not typed.explicit and typed.name in menu.BUILT_IN:
        return {"notice": f"{typed.name} is a built-in command; call the macro as `.macro {typed.name}`."}
    if not typed.explicit and macro.is_ignored:
        return {"notice": _lines(library.refusal(macro))}  # a stranger's macro must not swallow prompts
    words, pairs, flags = arguments(typed.rest, macro)
    dry, yes = "--dry-run" in flags, "--yes" in flags
    report = call.call(library, macro, call.Invocation("prompt", words, pairs, dry, yes))
    error, notes = report.envelope["error"], _lines(*report.notes)
    if error or dry or macro.isolated:
        outcome = [report.text, notes, error and _lines(f"{typed.name} failed: {error}")]
        notice = "\n".join(filter(None, outcome)) or f"{typed.name} is done."
        return {"block": True, "notice": _fitted(notice, typed.name), "ran": not dry}
    lead = f"The user ran their macro {typed.name}. Treat what follows as their request."
    text = "\n\n".join(filter(None, [lead, *report.messages, report.text]))
    return {"context": _fitted(text, typed.name), "notice": notes}


def _fitted(text: str, name: str) -> str:
    """The rest is not put in a file, since it may hold what was typed or what a command printed."""
    from ways.hosts.answer import clip, size  # at the top, it would slow every `ways macro run` by a tenth

    if size(text) <= MAX_CONTEXT:
        return text
    return f"{clip(text, MAX_CONTEXT - 200)}\n[Cut short. `ways macro run {name}` runs it again, in full.]"


def arguments(text: str, macro: Macro) -> tuple[list[str], list[str], set[str]]:
    """Words, `--param` pairs and flags. Text for a `rest` parameter, or after `--`, stays as it was typed."""
    words: list[str] = []
    pairs: list[str] = []
    text, flags = _without_last_flags(text)
    wants_pair = False
    for found in _WORD.finditer(text.rstrip()):
        bare = None if found[1] else found[4]
        word = found[1] + (found[2] or found[3] or found[4] or "")
        after = text[found.end() :].strip()
        if wants_pair:
            pairs[-1] = word
            wants_pair = False
        elif bare in ("--param", "-p"):
            pairs.append("")
            wants_pair = True
        elif bare in _FLAGS:
            flags.add(word)
        elif bare == "--":
            if after:
                words.append(after)
            break
        elif after and _next_takes_the_rest(macro, words, pairs):
            words.append(text[found.start() :].strip())
            break
        else:
            words.append(word)
    return words, pairs, flags


def _without_last_flags(text: str) -> tuple[str, set[str]]:
    flags: set[str] = set()
    while text.strip() and " -- " not in f" {text} ":
        last = text.rsplit(None, 1)[-1]
        if last not in _FLAGS:
            break
        flags.add(last)
        text = text.rstrip().removesuffix(last).rstrip()
    return text, flags


def _next_takes_the_rest(macro: Macro, words: list[str], pairs: list[str]) -> bool:
    named = {pair.partition("=")[0] for pair in pairs}
    positional = [each for each in macro.parameters if each.name not in named]
    unfilled = positional[len(words) :]
    return bool(unfilled) and unfilled[0].rest and unfilled[0].type != "array"


def _manage(words: list[str], library: Library) -> list[str]:
    for_session = "--session" in words
    command, *words = [word for word in words if word != "--session"]
    if command == ".list" or not words:
        rows = map(listing.cells, listing.rows(library))
        return ["{}  [{}, {}, {}]  {}".format(*row).strip().replace("\n", " ") for row in rows]
    verb, *names = words
    if command == ".set" and names:
        chosen = None if names == ["null"] else allowed.split(",".join(names).strip("[]"))
        allowed.set_list(library, chosen, for_session)
        said = f"{allowed.KEY}: {'not set' if chosen is None else ', '.join(chosen) or 'none'}"
    elif len(names) == 1:
        said = allowed.switch(library, names[0], verb == "enable", for_session)
    else:
        usage = f".macro enable|disable NAME, or .set {allowed.KEY} A,B (or null); add --session"
        raise WaysError(f"usage: {usage}")
    stubs.sync(library.project)
    return [said]
