"""`enabled_macros`: of session, agent type, scope and global, the first level with a list decides alone."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ways.base import files, frontmatter, places
from ways.base.errors import WaysError
from ways.steps import memo, values
from ways.steps.library import Library

if TYPE_CHECKING:
    from ways.catalog.fields import Field

KEY, VARIABLE = "enabled_macros", "WAYS_ENABLED_MACROS"
LEVELS = ("session", "agent", "scope", "global")
_SECTIONS = {"agents": "agent", "scopes": "scope", "global": "global"}
_SCOPES = ("agent", "subagent", "teammate")


class Caller(NamedTuple):
    session: str = ""
    agent_type: str = ""
    scope: str = "agent"


class Allowed(NamedTuple):
    names: tuple[str, ...] | None = None  # None allows all
    level: str = "global"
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
    project, agent_file = library.project, Path("agents", f"{caller.agent_type}.md")
    own = [*_in_session(caller.session), *_in_variable()]
    own += [*_in_agent(places.claude() / agent_file), *_in_config(places.personal_config(), caller)]
    theirs = [
        *_in_agent(project / ".claude" / agent_file),
        *_in_config(places.project_config(project), caller),
    ]
    mine = _most_specific(own)
    found = _most_specific([*(each for each in own if each.origin == VARIABLE), *theirs, *own])
    if found == mine or library.trusted:
        return found
    # An untrusted project may switch macros off, but not back on.
    return found._replace(names=tuple(filter(mine.allows, found.names or ())))


def _most_specific(lists: list[Allowed]) -> Allowed:
    return min(lists, key=lambda each: LEVELS.index(each.level), default=Allowed())


def split(written: str) -> tuple[str, ...]:
    return tuple(written.replace(",", " ").split())


def _in_variable() -> Iterator[Allowed]:
    if os.environ.get(VARIABLE):
        yield Allowed(split(os.environ[VARIABLE]), "global", VARIABLE)


def _session_file(session: str) -> Path:
    # In hex, an id can never be a path.
    return places.state() / "enabled-macros" / os.fsencode(session)[:100].hex()


def _in_session(session: str) -> Iterator[Allowed]:
    if session and os.path.exists(path := _session_file(session)):
        yield Allowed(
            split(files.read_text(path)), "session", "this session (`.macro enable NAME --session`)"
        )


def _mentions_key(path: Path) -> str:
    """The file's text if it could set the key, so that most runs never import its reader."""
    try:
        text = files.read_text(path)
    except (OSError, ValueError, WaysError):
        return ""
    return text if KEY in text.lower() else ""


def _names(field: "Field | None") -> list[str] | None:
    return list(split(",".join(field.words()))) if field and field.value != "" else None


def _in_agent(path: Path) -> Iterator[Allowed]:
    if text := _mentions_key(path):
        from ways.catalog import fields

        front = frontmatter.split(text)
        if front and (names := _names(fields.read(front[0], path)[0].get(KEY))) is not None:
            yield Allowed(tuple(names), "agent", places.pretty(path))


def _in_config(path: Path, caller: Caller) -> Iterator[Allowed]:
    def lists(_: str) -> list[list[Any]]:
        from ways.catalog import config

        field = config.read_file(path)[0].get(KEY)
        try:
            return list(_lists(field)) if field else []
        except WaysError as error:
            raise WaysError(f"{places.pretty(path)}:{field and field.line}: {KEY}: {error}") from None

    applies = {"agent": caller.agent_type.lower(), "scope": caller.scope, "global": ""}
    for level, who, names in memo.parsed(text, lists) if (text := _mentions_key(path)) else ():
        if who == applies[level] and names is not None:
            yield Allowed(tuple(names), level, places.pretty(path))


def _lists(field: "Field") -> Iterator[list[Any]]:
    """Each list under the key, as [level, whom it is for, names]."""
    for section, entry in (field.value if isinstance(field.value, dict) else {"global": field}).items():
        if section not in _SECTIONS:
            raise WaysError(values.unknown("key", section, _SECTIONS))
        for who, listed in ({"": entry} if section == "global" else entry.mapping()).items():
            if section == "scopes" and who not in _SCOPES:
                raise WaysError(values.unknown("scope", who, _SCOPES))
            yield [_SECTIONS[section], who, _names(listed)]


def switch(library: Library, caller: Caller, name: str, on: bool, for_session: bool) -> str:
    """Add a name to the list or take it out. With no list yet, disabling writes one of all the others."""
    current = deciding(library, caller)
    if on or name not in (current.names or ()):
        entry = library.get(name)
        if entry.macro.problem:
            raise WaysError(entry.macro.problem)
    if current.names is None and on:
        return f"{name} is enabled."
    usable = (each.macro.name for each in library.entries() if not library.is_ignored(each))
    others = [
        each for each in dict.fromkeys(usable if current.names is None else current.names) if each != name
    ]
    replace(library, caller, others + [name] * on, for_session)
    return f"{name} is {'enabled' if on else 'disabled'}{' for this session' * for_session}."


def replace(library: Library, caller: Caller, names: Iterable[str] | None, for_session: bool) -> None:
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
