"""A file's text to its macros. Each other shape is rewritten into the native one, which is read once."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from ways.base.errors import WaysError
from ways.steps import template, values
from ways.steps.model import Invalid, Macro
from ways.steps.readers import backend, document, native
from ways.steps.readers.document import YamlMapping


@lru_cache(maxsize=256)
def read(text: str, path: Path) -> tuple[Macro, ...]:
    """Never raises: a macro that cannot be read comes back with its `problem`."""
    try:
        top, variables = _without_app(document.load(text))
        definitions = _definitions(top)
    except WaysError as error:
        return (broken(Macro(path.stem, path), error),)
    return tuple(_macro(definition, path, variables) for definition in definitions)


def broken(macro: Macro, error: WaysError) -> Macro:
    return macro._replace(problem=macro.at(error.line if isinstance(error, Invalid) else 0, error))


def _without_app(top: Any) -> tuple[Any, dict[str, Any]]:
    """An app file as a collection, and its variables. The rest of it sets up a host that is not here."""
    if not isinstance(top, YamlMapping):
        return top, {}
    is_app = "app" in top or ({"variables", "macros"} <= top.keys() and "flow" not in top)
    if not is_app:
        return top, {}
    collection = YamlMapping(top.line, ((key, top[key]) for key in ("macros", "flow") if top.get(key)))
    return collection, {"app": top.get("app"), **document.mapping(top.get("variables"), "variables")}


def _used(variables: dict[str, Any], keys: dict[str, Any]) -> tuple[tuple[str, Any], ...]:
    """The variables that a macro needs, so that a fault in another one does not stop it."""
    used: list[tuple[str, Any]] = []
    for name, value in reversed(variables.items()):
        if any(path[0] == name for path in template.names_in([keys, used])):
            used.insert(0, (name, value))
    return tuple(used)


def _definitions(top: Any) -> list[dict[str, Any]]:
    """A collection holds several under `macros`, and its `flow` is one more, named after the file."""
    if not isinstance(top, YamlMapping):
        raise WaysError("a macro is a mapping with a list of `steps`; `ways macro define NAME` writes one")
    if "macros" not in top:
        return [top]
    members = [document.mapping(each, "each of macros") for each in document.listed(top["macros"])]
    if not members or not all(member.get("name") for member in members):
        raise WaysError("macros must be a list, and each of them needs a name")
    if "flow" not in top:
        document.mapping(top, "beside macros", ("macros", "flow", "description", "version"))
        return members
    return [*members, YamlMapping(top.line, ((key, value) for key, value in top.items() if key != "macros"))]


def _macro(keys: dict[str, Any], path: Path, variables: dict[str, Any]) -> Macro:
    name, description = (values.text(keys.get(key)).strip() for key in ("name", "description"))
    head = Macro(name or path.stem, path, document.line_of(keys), description)
    try:
        if backend.is_this_shape(keys):
            backend.rewrite(keys)
        return native.macro(keys, head)._replace(variables=_used(variables, keys))
    except WaysError as error:
        return broken(head, error)
