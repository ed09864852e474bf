"""What step macros need from a host."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ways.base import process


class Menu(Protocol):
    """The `/` menu. A stub makes a macro's name known there."""

    PREFIX: str
    BUILT_IN: frozenset[str]

    def is_installed(self) -> bool: ...
    def folder(self) -> Path: ...
    def is_users_own(self, name: str, project: Path | None) -> bool: ...
    def has_stub(self, name: str) -> bool: ...
    def stub_text(self, name: str, description: str, hint: str) -> str: ...
    def set_stubs(self, wanted: dict[str, str]) -> None: ...
    def remove_stubs(self) -> None: ...


@dataclass(frozen=True)
class Question:
    prompt: str
    template: str  # the prompt as its author wrote it, before any value was filled in
    agent: str = ""
    model: str = ""
    instruction: str = ""  # added to the system prompt
    tools: str | None = None  # names joined by commas; empty for no tools, None for the usual ones
    trusts_project: bool = False


class Agents(Protocol):
    """The files that define agent types, and a child session that answers a question."""

    PROGRAM: str

    def personal_file(self, agent_type: str) -> Path: ...
    def project_file(self, folder: Path, agent_type: str) -> Path: ...
    def executable(self) -> str: ...
    def ask(self, question: Question, timeout: float, cancelled: Callable[[], bool]) -> process.Result: ...
    def lacks_the_agent(self, result: process.Result) -> bool: ...
