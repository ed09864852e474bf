"""A client's question, and what the engine is given to answer it with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ways import link
from ways.scripts.job import Runner
from ways.session.store import Store


@dataclass(frozen=True)
class Request:
    operation: str  # "hook", or a name in ways.transport.service
    token: str  # names this attempt's claims
    environment: dict[str, str]  # of link.FORWARDED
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
    *fields, body = question.split(b"\0", 3 + len(link.FORWARDED))
    _, operation, token, *values = (field.decode(errors="surrogateescape") for field in fields)
    environment = dict(zip(link.FORWARDED, values, strict=True))
    if retry:
        return Request(operation, f"{token}-again", environment, body, store, run, retry_of=token)
    return Request(operation, token, environment, body, store, run)
