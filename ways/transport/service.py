"""One question to one answer, in the daemon or in the asking process alike."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ways.base import errors
from ways.base.errors import WaysError
from ways.base.project import project_around
from ways.catalog import layers
from ways.engine import pipeline, table
from ways.engine.request import Request
from ways.reports import explain, listing, render
from ways.reports.query import Query

# Arguments and results are JSON, so that the daemon can answer.
_QUERIES: dict[str, Callable[..., Any]] = {
    "explain": explain.answer,
    "listing": listing.every_way,
    "render": render.answer,
    "table": lambda query: table.of(query.catalog),
}


def answer(request: Request) -> bytes:
    if request.operation == "hook":
        return pipeline.hook(request)
    try:
        said = {"result": _query(request)}
    except ConnectionError:
        raise
    except Exception as error:
        said = {"error": errors.message_for(error)}
    return json.dumps(said).encode()


def _query(request: Request) -> Any:
    if request.operation not in _QUERIES:
        raise WaysError(f'there is no query "{request.operation}"')
    arguments = json.loads(request.body)
    cwd = Path(arguments.pop("cwd"))
    project = project_around(Path(arguments.pop("project")), cwd)
    return _QUERIES[request.operation](Query(request, layers.load(project), project, cwd), **arguments)
