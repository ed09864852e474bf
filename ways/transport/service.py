"""One question to one answer, in the daemon or in the asking process alike."""

import json
from _socket import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ways import link
from ways.base import errors
from ways.base.errors import WaysError
from ways.base.process import Result
from ways.base.project import project_around
from ways.catalog import layers
from ways.engine import pipeline, table
from ways.engine.request import Request, read
from ways.reports import explain, listing, render
from ways.reports.query import Query
from ways.scripts.job import Job, Runner
from ways.session.store import Store

# Arguments and results are JSON, so that the daemon can answer.
_QUERIES: dict[str, Callable[..., Any]] = {
    "explain": explain.answer,
    "listing": listing.every_way,
    "render": render.answer,
    "table": lambda query: table.of(query.catalog),
}
_DAEMONS_STORE = Store(resident=True)


def answer_client(connection: socket, question: bytes) -> None:
    """In the daemon, which hands every script back to the client."""

    def run(jobs: list[Job]) -> list[Result]:
        link.send(connection, b"J", json.dumps(jobs).encode())
        return [Result(*result) for result in json.loads(link.receive(connection)[1])]

    asked = read(question, _DAEMONS_STORE, run)
    sent = False
    try:
        link.send(connection, b"A", answer(asked))
        sent = not (asked.if_sent or asked.if_lost) or link.receive(connection)[0] == b"K"
    finally:
        asked.finish(sent)


def answer_here(question: bytes, run: Runner, emit: Callable[[bytes], None], retry: bool) -> None:
    asked = read(question, Store(), run, retry)
    said = answer(asked)
    try:
        emit(said)
    except OSError:
        asked.finish(sent=False)
        raise
    try:
        asked.finish(sent=True)
    except Exception as error:  # the answer is out, and a second one would spoil it
        errors.log_unexpected(error)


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
