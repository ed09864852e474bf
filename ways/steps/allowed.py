"""`enabled_macros`: of session, agent type, scope and global, the first level with a list decides alone."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from ways.base import files, frontmatter, places
from ways.base.errors import WaysError
from ways.base.scope import SCOPES, Scope
from ways.hosts import registry
from ways.steps import values
from ways.steps.library import Library
from ways.steps.model import Fault
from ways.trust import gate

_AGENTS = registry.DEFAULT.agents
if TYPE_CHECKING:
    from ways.catalog.fields import Field

Level: TypeAlias = Literal["session", "agent", "scope", "global"]
LEVELS: tuple[Level, ...] = get_args(Level)
KEY = "enabled_macros"
VARIABLE = "WAYS_ENABLED_MACROS"
_SECTIONS: dict[str, Level] = {"agents": "agent", "scopes": "scope", "global": "global"}


class Caller(NamedTuple):
    session: str = ""
    agent_type: str = ""
    scope: Scope | None = "agent"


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


def deciding(library: Library, caller: Caller) -> Allowed:
    first = list(_in_session(caller.session))
    if os.environ.get(VARIABLE):
        first.append(Allowed(split(os.environ[VARIABLE]), "global", VARIABLE))
    own = [
        *_in_agent(_AGENTS.personal_file(caller.agent_type)),
        *_in_config(places.personal_config(), caller),
    ]
    theirs: list[Allowed] = []
    trusted: list[Allowed] = []
    for folder in library.project.folders:
        lists = list(_in_agent(_AGENTS.project_file(folder, caller.agent_type)))
        lists += _in_config(places.project_config(folder), caller)
        theirs += lists
        if lists and gate.is_trusted(folder):
            trusted += lists
    found = _most_specific([*first, *theirs, *own])
    vouched_for = _most_specific([*first, *trusted, *own])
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


def _in_session(session: str) -> Iterator[Allowed]:
    if session and os.path.exists(path := _session_file(session)):
        yield Allowed(
            split(files.read_text(path)), "session", "this session (`.macro enable NAME --session`)"
        )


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


def _in_agent(path: Path) -> Iterator[Allowed]:
    names = _names(_written(path, is_markdown=True))
    if names is not None:
        yield Allowed(names, "agent", places.pretty(path))


def _in_config(path: Path, caller: Caller) -> Iterator[Allowed]:
    field = _written(path)
    if not field:
        return
    applies = {"agent": caller.agent_type.lower(), "scope": caller.scope, "global": ""}
    try:
        for level, who, listed in _lists(field):
            names = _names(listed)
            if who == applies[level] and names is not None:
                yield Allowed(names, level, places.pretty(path))
    except WaysError as error:
        raise WaysError(f"{places.pretty(path)}:{field.line}: {KEY}: {error}") from None


def _lists(field: "Field") -> Iterator[tuple[Level, str, "Field"]]:
    """Each list under the key, with its level and whom it is for."""
    sections = field.value if isinstance(field.value, dict) else {"global": field}
    for section, entry in sections.items():
        if section not in _SECTIONS:
            raise WaysError(values.unknown("key", section, _SECTIONS))
        if section == "global":
            yield "global", "", entry
            continue
        for who, listed in entry.mapping().items():
            if section == "scopes" and who not in SCOPES:
                raise WaysError(values.unknown("scope", who, SCOPES))
            yield _SECTIONS[section], who, listed


def switch(library: Library, caller: Caller, name: str, on: bool, for_session: bool) -> str:
    """Add a name to the list or take it out. With no list yet, disabling writes one of all the others."""
    current = deciding(library, caller)
    if on or name not in (current.names or ()):
        entry = library.get(name)
        if entry.macro.problem:
            raise Fault(entry.macro.problem)
    if current.names is None and on:
        return f"{name} is enabled."
    listed = current.names
    if listed is None:
        listed = tuple(each.macro.name for each in library.entries() if not each.is_ignored)
    names = [each for each in dict.fromkeys(listed) if each != name]
    if on:
        names.append(name)
    set_list(library, caller, names, for_session)
    state = "enabled" if on else "disabled"
    return f"{name} is {state} for this session." if for_session else f"{name} is {state}."


def set_list(library: Library, caller: Caller, names: Iterable[str] | None, for_session: bool) -> None:
    """Set the session's list or the personal global one; None removes it."""
    if for_session:
        if not caller.session:
            raise WaysError("there is no session here; run this inside Claude Code, or add --session-id ID")
        if names is None:
            _session_file(caller.session).unlink(missing_ok=True)
        else:
            places.state().mkdir(mode=0o700, parents=True, exist_ok=True)
            files.write(_session_file(caller.session), "\n".join(names), 0o600)
        return
    current = deciding(library, caller)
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
