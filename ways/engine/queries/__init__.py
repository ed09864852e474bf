"""What commands ask of the pipeline. Arguments and results are JSON, so the daemon can answer."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

from ways.base.errors import WaysError
from ways.catalog import layers
from ways.catalog.layers import Catalog
from ways.catalog.way import Way
from ways.engine.request import Request

NAMES = ("listing", "table", "render", "explain", "requirements")


def run(request: Request) -> Any:
    """Each query is a module with `answer(request, catalog, cwd, **arguments)`."""
    if request.operation not in NAMES:
        raise WaysError(f'there is no query "{request.operation}"')
    arguments = json.loads(request.body)
    catalog, cwd = layers.load(Path(arguments.pop("project"))), Path(arguments.pop("cwd"))
    return import_module(f"ways.engine.queries.{request.operation}").answer(
        request, catalog, cwd, **arguments
    )


def way_named(catalog: Catalog, name: str) -> Way:
    """By its id, or by the end of its id if only one way ends so."""
    name = name.strip("/")
    if name in catalog.winners:
        return catalog.winners[name]
    ending = [way for way in catalog.ways() if f"/{way.id.lower()}".endswith(f"/{name.lower()}")]
    if len(ending) == 1:
        return ending[0]
    from difflib import get_close_matches

    close = [way.id for way in ending] or get_close_matches(name, [way.id for way in catalog.ways()])
    hint = f"did you mean {' or '.join(close[:3])}?" if close else "`ways list` shows them all"
    raise WaysError(f'there is no way "{name}"; {hint}')
