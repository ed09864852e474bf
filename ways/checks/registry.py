"""The checks that a way can name with `precheck:`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from ways.catalog.prechecks import MODULES as MODULES
from ways.checks.call import Call
from ways.hosts.event import Event
from ways.session.findings import Finding

if TYPE_CHECKING:
    from ways.shell import SimpleCommand


@dataclass(frozen=True)
class Precheck:
    """The two questions are asked of every call, so they look at no file and start no process."""

    run: Callable[[Call], Finding | None]
    looks_at_command: Callable[["SimpleCommand"], bool]
    looks_at_tool: Callable[[Event], bool] = lambda event: False


@cache
def named(name: str) -> Precheck:
    found: Precheck = import_module(f"ways.checks.{MODULES[name]}").PRECHECKS[name]
    return found


def parts(name: str, event: Event) -> list["SimpleCommand | None"]:
    """The commands of a call that a check looks at, or None for the call as a whole."""
    check = named(name)
    if event.call.command:
        return [command for command in event.action.commands if check.looks_at_command(command)]
    return [None] if check.looks_at_tool(event) else []
