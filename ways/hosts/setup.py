"""Installing ways in a host, removing it, and diagnosing it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol


class Diagnosis(NamedTuple):
    """One line of `ways doctor`."""

    level: Literal["ok", "note", "fault"]
    topic: str
    message: str
    fix: str = ""


class Removal(NamedTuple):
    removed: list[str]  # each as a person would name it
    notes: list[str]
    is_complete: bool = True


class Setup(Protocol):
    def shell_hooks(self) -> dict[str, Any]:
        """The hooks to paste by hand."""

    def install(self, project: Path) -> Iterator[str]:
        """Yields what the person should be told."""

    def uninstall(self, project: Path) -> Removal: ...

    def pasted_in(self, project: Path) -> list[Path]:
        """The files in sight that run ways, and that we never edit."""

    def is_installed(self, project: Path) -> bool:
        """For this project, or for any other that we can know of."""

    def is_wired(self, project: Path) -> bool: ...

    def diagnose(self, project: Path, wants_mod: bool, was_relayed: bool | None) -> Iterator[Diagnosis]:
        """`was_relayed` is of the newest prompt in this project, if there has been one."""

    def hook_argv(self, project: Path) -> list[str]:
        """A hook call to try."""
