"""The client's side of anything beyond an immediate answer: starting the daemon, running the scripts
that it asks for, and doing without it."""

import json
import os
import sys
import time
from _socket import socket
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ways import link
from ways.base.errors import WaysError, log_unexpected
from ways.transport import starting

if TYPE_CHECKING:
    from ways.base.process import Result
    from ways.scripts.job import Job, Runner

LONGEST_WAIT = 20  # seconds, for a daemon that is alive but busy
_TRIES = 3  # each may find a daemon whose code is out of date
Message = tuple[bytes, bytes]


def hook(question: bytes, path: str | None, connection: socket | None, reply: Message | None) -> None:
    """Carry on from wherever the client's first try has got to."""
    try:
        converse(question, link.write_out, path, connection, reply)
    except BrokenPipeError:
        pass
    except Exception as error:
        link.write_out(json.dumps({"systemMessage": f"ways: {log_unexpected(error)}"}).encode())


def query(operation: str, start_daemon: bool = False, **arguments: Any) -> Any:
    """Ask one of ways.transport.service: of the daemon if it is running, since it has everything loaded."""
    from ways.base.project import current_project

    body = json.dumps({"project": str(current_project().nearest), "cwd": os.getcwd(), **arguments})
    path = None if link.switched_on("WAYS_NO_DAEMON") else link.address()
    answers: list[bytes] = []
    usable = path and (start_daemon or os.path.exists(path))
    converse(link.question(operation, body.encode()), answers.append, path if usable else None)
    if "error" in (answer := json.loads(answers[0])):
        raise WaysError(answer["error"])
    return answer["result"]


def converse(
    question: bytes,
    emit: Callable[[bytes], None],
    path: str | None,
    connection: socket | None = None,
    reply: Message | None = None,
) -> None:
    done: dict[str, Result] = {}

    def run(jobs: "list[Job]") -> "list[Result]":
        """If the daemon dies after a script has run, the second attempt does not run it again."""
        from ways.scripts.job import run_here

        keys = [json.dumps(job, sort_keys=True) for job in jobs]
        new = {key: job for key, job in zip(keys, jobs, strict=True) if key not in done}
        done.update(zip(new, run_here(list(new.values())), strict=True))
        return [done[key] for key in keys]

    if path and (answered := _through_daemon(question, run, path, connection, reply)):
        connection, answer = answered
        emit(answer)
        with suppress(OSError):  # it had recorded the answer as sent before sending it
            link.send(connection, b"K")
        return
    import gc

    gc.disable()  # the process ends with this answer
    if sys.flags.no_site:
        import site

        site.main()
    from ways.transport import service

    service.answer_here(question, run, emit, retry=path is not None)


def _through_daemon(
    question: bytes, run: "Runner", path: str, connection: socket | None, reply: Message | None
) -> tuple[socket, bytes] | None:
    try:
        for _ in range(_TRIES):
            connection = connection or starting.reach(path, question)
            kind, body = reply or _wait(connection, path)
            while kind == b"J":
                from ways.scripts.job import Job

                link.send(connection, b"R", json.dumps(run([Job(*job) for job in json.loads(body)])).encode())
                kind, body = _wait(connection, path)
            if kind == b"A":
                return connection, body
            connection = reply = None
    except TimeoutError:
        starting.abandon_if_frozen(path)
    except OSError:
        pass
    if connection:
        connection.close()
    return None


def _wait(connection: socket, path: str) -> Message:
    deadline = time.monotonic() + LONGEST_WAIT
    connection.settimeout(link.PATIENCE / 2)
    while True:
        try:
            return link.receive(connection)
        except TimeoutError:
            if starting.abandon_if_frozen(path) or time.monotonic() > deadline:
                raise ConnectionError("the daemon does not answer") from None
