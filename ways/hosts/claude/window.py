"""The size of an agent's context window, as `/context` gives it.

A hook is told the model's maximum. The client compacts at a smaller size, which the user can set.
"""

import re
from collections.abc import Mapping

from ways.hosts.claude import settings
from ways.hosts.claude.settings import Settings
from ways.hosts.event import Event
from ways.hosts.fields import is_on, part

_SMALLEST = 100_000
_AUTOMATIC = 400_000  # what "auto" means for Claude 4.7 and later; earlier models use their maximum
_FIRST_TUNED = (4, 7)
_VERSION = re.compile(r"claude-[a-z]+-(\d+)(?:-(\d)(?!\d))?")
_SIZE = re.compile(r"(\d{1,12})([km]?)")
_UNITS = {"": 1, "k": 1_000, "m": 1_000_000}


def tokens(text: str) -> int:
    """A size such as 200000 or 200k; 0 if it is not one."""
    size = _SIZE.fullmatch(text.strip().lower())
    return int(size[1]) * _UNITS[size[2]] if size else 0


def stated(environment: Mapping[str, str]) -> int:
    """What the user says that the window is."""
    return tokens(environment.get("CLAUDE_CONTEXT_WINDOW", ""))


def window(event: Event, model: str, maximum: int, options: dict[str, str]) -> int:
    if not maximum:
        return 0
    environment = event.environment
    enabled, chosen = True, 0
    for file in settings.read_all(event.project.root, event.agent.started_in):
        enabled = file.values.get("autoCompactEnabled", enabled) is not False
        setting = _setting(file, model)
        if setting == "auto":
            chosen = 0
        elif isinstance(setting, int) and setting >= _SMALLEST:
            chosen = setting
    if not enabled or is_on(environment, "DISABLE_AUTO_COMPACT") or is_on(environment, "DISABLE_COMPACT"):
        return maximum
    if option := options.get("--autocompact"):
        chosen = tokens(option)
    chosen = tokens(environment.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "")) or chosen
    if chosen:
        return min(maximum, max(chosen, _SMALLEST))
    return min(maximum, _AUTOMATIC) if _is_tuned(model) else maximum


def _setting(file: Settings, model: str) -> object:
    """A model's own entry also covers its dated, [1m] and cloud providers' spellings."""
    by_model = part(file.values, "modelSettings")
    for name in by_model:
        if _canonical(name) == _canonical(model) and "autoCompactWindow" in part(by_model, name):
            return by_model[name]["autoCompactWindow"]
    return file.values.get("autoCompactWindow")


def _canonical(model: str) -> str:
    version = _VERSION.search(model)
    return version[0] if version else model


def _is_tuned(model: str) -> bool:
    version = _VERSION.search(model)
    return version is not None and (int(version[1]), int(version[2] or 0)) >= _FIRST_TUNED
