"""Installing ways in a host, removing it, and diagnosing it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple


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


class Survey(NamedTuple):
    """How ways stands in a host, as seen from one project."""

    is_wired: bool
    is_installed: bool  # for this project, or for any other that we can know of
    pasted_in: list[Path]  # the files in sight that run ways, and that we never edit
    hook_argv: list[str]  # a hook call to try


class Setup(NamedTuple):
    """Each part but the first is given the project."""

    shell_hooks: Callable[[], dict[str, Any]]  # to paste by hand
    install: Callable[[Path], Iterator[str]]  # yields what the person should be told
    uninstall: Callable[[Path], Removal]
    survey: Callable[[Path], Survey]
    # Also given whether the mod is wanted, and whether it relayed the project's newest prompt, if any.
    diagnose: Callable[[Path, bool, bool | None], Iterator[Diagnosis]]
