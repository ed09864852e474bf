"""`enabled_macros`: of session, agent type, scope and global, the first level with a list decides alone."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from ways.base import files, frontmatter, places
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.base.scope import SCOPES
from ways.hosts.macros import agents
from ways.steps import values
from ways.steps.library import Library
from ways.steps.model import Caller
from ways.trust import gate

if TYPE_CHECKING:
    from ways.catalog.fields import Field

Level: TypeAlias = Literal["session", "agent", "scope", "global"]
LEVELS: tuple[Level, ...] = get_args(Level)
KEY = "enabled_macros"
VARIABLE = "WAYS_ENABLED_MACROS"
_SECTIONS: dict[str, Level] = {"agents": "agent", "scopes": "scope", "global": "global"}


class Allowed(NamedTuple):
    names: tuple[str, ...] | None = None  # None allows all
    level: Level = "global"
    origin: str = ""  # where the list is written

    def allows(self, name: str) -> bool:
        return self.names is None or name in self.names

    def why_not(self, name: str) -> str:
        if self.allows(name):
            return ""
        if self.level == "global" and self.origin == places.pretty(places.personal_config()):
            return f"{name} is disabled; run `ways macro enable {name}`"
        state = "disabled" if self.level == "global" else "locked"
        return f"{name} is {state}: it is not in the {self.level} list of {KEY}; add it in {self.origin}"


def deciding(library: Library) -> Allowed:
    caller, lists = library.caller, []
    if caller.session and os.path.exists(path := _session_file(caller.session)):
        origin = "this session (`.macro enable NAME --session`)"
        lists.append(Allowed(split(files.read_text(path)), "session", origin))
    if os.environ.get(VARIABLE):
        lists.append(Allowed(split(os.environ[VARIABLE]), "global", VARIABLE))
    trusted = list(lists)
    for folder in (*library.project.folders, None):
        written = list(_in_files(folder, caller))
        lists += written
        if written and (not folder or gate.is_trusted(folder)):
            trusted += written
    found, vouched_for = _most_specific(lists), _most_specific(trusted)
    if found == vouched_for:
        return found
    # An untrusted project may switch macros off, but not back on.
    return found._replace(names=tuple(filter(vouched_for.allows, found.names or ())))


def _most_specific(lists: list[Allowed]) -> Allowed:
    return min(lists, key=lambda each: LEVELS.index(each.level), default=Allowed())


def split(written: str) -> tuple[str, ...]:
    return tuple(written.replace(",", " ").split())


def _session_file(session: str) -> Path:
    # In hex, an id can never be a path.
    return places.state() / "enabled-macros" / os.fsencode(session)[:100].hex()


def _names(field: "Field | None") -> tuple[str, ...] | None:
    if not field or field.value == "":
        return None
    return split(",".join(field.words()))


def _written(path: Path, is_markdown: bool = False) -> "Field | None":
    """A fault in a file that does not set the key must not stop a macro."""
    text = files.text_or_empty(path)
    if KEY not in text.lower():
        return None
    from ways.catalog import fields

    if is_markdown:
        front = frontmatter.split(text)
        text = front.block if front else ""
    return fields.read_document(text, path)[0].get(KEY)


def _in_files(project: Path | None, caller: Caller) -> Iterator[Allowed]:
    """The caller's lists in a project's files, or with none, in the person's own."""
    path = agents.definition(caller.agent_type, project)
    if (names := _names(_written(path, is_markdown=True))) is not None:
        yield Allowed(names, "agent", places.pretty(path))
    path = places.project_config(project) if project else places.personal_config()
    field = _written(path)
    if not field:
        return
    sections = field.value if isinstance(field.value, dict) else {"global": field}
    callers = {"agents": caller.agent_type.lower(), "scopes": caller.scope, "global": ""}
    try:
        for section, entry in sections.items():
            values.require_known("key", section, _SECTIONS)
            lists = {"": entry} if section == "global" else entry.mapping()
            for who, listed in lists.items():
                if section == "scopes":
                    values.require_known("scope", who, SCOPES)
                names = _names(listed)  # a faulty list is reported whomever it is for
                if who == callers[section] and names is not None:
                    yield Allowed(names, _SECTIONS[section], places.pretty(path))
    except WaysError as error:
        raise WaysError(f"{places.pretty(path)}:{field.line}: {KEY}: {error}") from None


def switch(library: Library, name: str, on: bool, for_session: bool) -> str:
    """Add a name to the list or take it out. With no list yet, disabling writes one of all the others."""
    current = deciding(library)
    if on or name not in (current.names or ()):
        library.get(name).require_readable()
    if current.names is None and on:
        return f"{name} is enabled."
    listed = current.names
    if listed is None:
        listed = tuple(macro.name for macro in library.macros() if not macro.is_ignored)
    names = [each for each in dict.fromkeys(listed) if each != name]
    if on:
        names.append(name)
    set_list(library, names, for_session)
    state = "enabled" if on else "disabled"
    return f"{name} is {state} for this session." if for_session else f"{name} is {state}."


def set_list(library: Library, names: Iterable[str] | None, for_session: bool) -> None:
    """Set the session's list or the personal global one; None removes it."""
    if for_session:
        if not library.caller.session:
            raise WaysError("there is no session here; run this inside Claude Code, or add --session-id ID")
        path = _session_file(library.caller.session)
        if names is None:
            path.unlink(missing_ok=True)
        else:
            places.state().mkdir(mode=0o700, parents=True, exist_ok=True)
            files.write(path, "\n".join(names), 0o600)
        return
    current = deciding(library)
    if current.level != "global" or current.origin not in ("", places.pretty(places.personal_config())):
        raise WaysError(f"the {current.level} list of {KEY} decides here; change it in {current.origin}")
    from ways.catalog import config_edit

    with config_edit.editing(places.personal_config()) as document:
        written = document.get((KEY,))
        keys = (KEY, "global") if written and isinstance(written.value, dict) else (KEY,)
        if names is None:
            document.remove(keys)
        else:
            document.put(keys, list(names))


def refusal_in_shell(command: str, project: Project, caller: Caller) -> str:
    """Why an agent's shell command may not run a macro that it names; empty if it may.

    A command's environment does not say which agent it serves, so only the hook can apply those lists.
    """
    if "ways" not in command:
        return ""
    library = Library(project, caller)
    for words in _macro_runs(command):
        name = next(filter(library.find, words), "")
        with suppress(WaysError):  # the command itself reports a faulty list
            if name and (reason := deciding(library).why_not(name)):
                return reason
    return ""


def _macro_runs(source: str) -> Iterator[list[str]]:
    """The words after each `ways macro run`, without the options."""
    from ways import shell

    for command in shell.parse(source):
        for stage in command.stages:
            words = [word.value for word in stage[1:] if not word.value.startswith("-")]
            if shell.program(stage) == "ways" and words[:2] == ["macro", "run"]:
                yield words[2:]
