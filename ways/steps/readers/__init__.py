"""A file's text to its macros. Each other shape is rewritten into the native one, which is read once."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from ways.base.errors import WaysError
from ways.steps.model import Macro
from ways.steps.readers import document, native
from ways.steps.readers.document import YamlMapping, listed, mapping


@lru_cache(maxsize=256)
def read(text: str, path: Path) -> tuple[Macro, ...]:
    """Never raises: a macro that cannot be read comes back with its `problem`."""
    try:
        definitions, variables = _definitions(document.load(text))
    except WaysError as error:
        return (Macro(path.stem, path).broken(error),)
    return tuple(native.macro(definition, path, variables) for definition in definitions)


def _definitions(top: Any) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """A file's macros and variables. A collection's `flow` is one more macro, named after the file."""
    if not isinstance(top, YamlMapping):
        raise WaysError("a macro is a mapping with a list of `steps`; `ways macro define NAME` writes one")
    variables = {}
    if "app" in top or ({"variables", "macros"} <= top.keys() and "flow" not in top):
        # An app file is a collection with variables. The rest of it sets up a host that is not here.
        variables = {"app": top.get("app"), **mapping(top.get("variables"), "variables")}
        top = YamlMapping(top.line, ((key, top[key]) for key in ("macros", "flow") if top.get(key)))
    if "macros" not in top:
        return [top], variables
    members = [mapping(each, "each of macros") for each in listed(top.pop("macros"))]
    if not members or not all(member.get("name") for member in members):
        raise WaysError("macros must be a list, and each of them needs a name")
    if "flow" in top:
        return [*members, top], variables
    mapping(top, "beside macros", ("macros", "flow", "description", "version"))
    return members, variables
