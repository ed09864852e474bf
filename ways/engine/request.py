"""A client's question, and what the engine is given to answer it with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ways.scripts.job import Runner
from ways.session.store import Store


@dataclass(frozen=True)
class Request:
    operation: str  # "hook", or a name in ways.transport.service
    token: str  # names this attempt's claims
    environment: dict[str, str]  # the asking process's
    body: bytes
    store: Store
    run: Runner
    retry_of: str = ""  # the token under which a daemon failed to answer the same question
    if_sent: list[Callable[[], object]] = field(default_factory=list)
    if_lost: list[Callable[[], object]] = field(default_factory=list)

    def finish(self, sent: bool) -> None:
        for action in self.if_sent if sent else self.if_lost:
            action()


def read(question: bytes, store: Store, run: Runner, retry: bool = False) -> Request:
    """The reverse of ways.link.question."""
    head, _, body = question.partition(b"\0\0")
    _, operation, token, *variables = head.decode(errors="surrogateescape").split("\0")
    environment = {name: value for name, _, value in (variable.partition("=") for variable in variables)}
    if retry:
        return Request(operation, f"{token}-again", environment, body, store, run, retry_of=token)
    return Request(operation, token, environment, body, store, run)
