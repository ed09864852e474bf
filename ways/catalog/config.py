"""The personal `config.yaml` and the project's `.claude/ways.yaml`, merged."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ways.base import files, layer, places
from ways.base.errors import WaysError
from ways.base.layer import Layer
from ways.base.problem import Problem
from ways.base.scope import Scope
from ways.base.tree import leaves
from ways.catalog import fields, packs, parse, toggles
from ways.catalog.fields import Field
from ways.catalog.packs import Pack

PRESETS = {"once": 1.0, "rare": 0.4, "normal": 0.15, "frequent": 0.05}
PERSONAL_ONLY = ("model", "mod")
UPGRADE = (
    "in a clone of ways, pull and run `scripts/install`, or else run `pipx upgrade ways` or "
    "`uv tool upgrade ways` and then `ways install`, or for the plugin `claude plugin update ways`"
)
# Read by ways.steps, or left by agent-ways in a file that both programs use.
_READ_ELSEWHERE = frozenset(
    """enabled_macros language semantic_fire_probability keyword_floor_probability admission body_rank
    parent_threshold_multiplier parent_boost_floor near_miss_margin event_retention_days targets mods
    decision_retention_turns secret_path_deny install theme default_embed_threshold keyword_gate_fraction
    default_multi_embed_threshold""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Config:
    enabled: bool = True
    subagents: bool = True
    hold: bool = True
    ask: bool = True
    journal: bool = True
    bundled: bool = True
    core: bool = True
    semantic: bool = True
    announce: bool = True  # name the ways that arrive, for the person
    mod: bool = True
    sensitivity: str = "normal"
    model: Path | None = None
    macro_timeout: float = 5.0
    budget: int = 40_000  # characters of triggered guidance in one context
    default_scope: tuple[Scope, ...] = ("agent",)
    refire_presets: dict[str, float] = field(default_factory=lambda: PRESETS)
    refire_backoff: float = 2.0
    disabled_domains: tuple[str, ...] = ()
    ways: tuple[tuple[Path, dict[str, bool]], ...] = ()  # toggles by file, the project's first
    packs: tuple[Pack, ...] = ()  # the nearest file's first
    problems: tuple[Problem, ...] = ()

    def why_off(self, way_id: str) -> str | None:
        if not self.enabled:
            return "enabled: false in config"
        domain = way_id.partition("/")[0].lower()
        if domain in self.disabled_domains:
            return f"{domain} is in disabled_domains"
        for path, switches in self.ways:
            if pattern := toggles.deciding(switches, way_id):
                return None if switches[pattern] else f"{pattern}: false in {places.pretty(path)}"
        return None


def _model(field: Field) -> Path:
    folder = os.path.expanduser(field.word())
    if not os.path.isabs(folder):
        raise WaysError(f'"{folder}" is not an absolute path')
    return Path(folder)


def _budget(field: Field) -> int:
    digits = field.word().replace(",", "").replace("_", "")
    return int(Field(digits, field.line).number(0, 100_000_000))


def _min_version(field: Field) -> None:
    from importlib.metadata import version  # slow to import

    needed, installed = field.word().removeprefix("v"), version("ways")
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}){0,2}", needed):
        raise WaysError("write a release's number, such as 0.3.0")
    if _numbers(installed) < _numbers(needed):
        raise WaysError(f"this needs ways {needed} or later, and you have {installed}; {UPGRADE}")


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall("[0-9]+", version)]


_READERS: dict[str, Callable[[Field], Any]] = {
    **dict.fromkeys(("enabled", "subagents", "hold", "bundled", "core", "semantic"), Field.flag),
    **dict.fromkeys(("announce", "mod", "journal", "ask"), Field.flag),
    "sensitivity": lambda field: field.choice("low", "normal", "high"),
    "model": _model,
    "min_version": _min_version,
    "macro_timeout": parse.macro_timeout,
    "budget": _budget,
    "default_scope": parse.scopes,
    "refire_backoff": lambda field: field.number(1, 10),
    "disabled_domains": lambda field: tuple(word.lower() for word in field.words()),
    "refire_presets": Field.mapping,
    "ways": Field.mapping,
    "packs": Field.mapping,
}


def personal() -> Config:
    return _apply(Config(), layer.personal())


def with_project(config: Config, owner: Layer) -> Config:
    path = owner.config_file
    if leaves(path, owner.confined_to):
        problem = Problem(path, 1, "this link leaves an untrusted project, so it is ignored")
        return replace(config, problems=(*config.problems, problem))
    merged = _apply(config, owner)
    if not leaves(path, owner.top):
        return merged
    # A pull can turn the link to a private file, whose lines must not be quoted.
    message = "this line of the linked file cannot be read"
    unquoted = [replace(problem, message=message) for problem in merged.problems[len(config.problems) :]]
    return replace(merged, problems=(*config.problems, *unquoted))


def read_file(path: Path) -> tuple[dict[str, Field], list[Problem]]:
    """A config file's keys as written; none if there is no such file."""
    try:
        text = files.read_text(path)
    except (FileNotFoundError, NotADirectoryError):
        return {}, []
    except (OSError, WaysError) as error:
        return {}, [Problem(path, 1, files.cause(error))]
    return fields.read_document(text, path)


def _apply(config: Config, owner: Layer) -> Config:
    path = owner.config_file
    written, problems = read_file(path)
    values: dict[str, Any] = {}
    for key, entry in written.items():
        if key in _READ_ELSEWHERE:
            continue
        refusal = _refusal(key, personal=owner.name == "personal")
        if refusal:
            problems.append(Problem(path, entry.line, refusal))
        elif entry.value != "":
            try:
                values[key] = _READERS[key](entry)
            except WaysError as error:
                problems.append(Problem(path, entry.line, f"{key}: {error}", key))
    values.pop("min_version", None)
    if any(problem.key == "min_version" for problem in problems):  # a later release may know the other keys
        problems = [problem for problem in problems if not problem.message.startswith("unknown key")]

    def entries(key: str, reader: Callable[[str, Field], Any], most: int | None = None) -> dict[str, Any]:
        readable = {}
        for number, (name, entry) in enumerate(values.pop(key, {}).items()):
            if number == most:
                message = f"{key}: more than {most}, so the rest are ignored; remove some"
                problems.append(Problem(path, entry.line, message, key))
                break
            try:
                readable[name] = reader(name, entry)
            except WaysError as error:
                problems.append(Problem(path, entry.line, f"{key}: {name}: {error}", key))
        return readable

    presets = entries("refire_presets", lambda _, entry: entry.number(0, 10))
    values["refire_presets"] = config.refire_presets | presets
    if switches := entries("ways", _switch):
        values["ways"] = ((path, switches), *config.ways)
    recorded = entries("packs", partial(packs.from_record, owner), packs.MAX_PACKS)
    values["packs"] = (*recorded.values(), *config.packs)
    return replace(config, problems=(*config.problems, *problems), **values)


def _switch(_: str, field: Field) -> bool:
    """`id: false`, or `enabled: false` below the id."""
    if isinstance(field.value, dict):
        field = field.value.get("enabled", field)
    return field.flag()


def _refusal(key: str, personal: bool) -> str | None:
    if key not in _READERS:
        from difflib import get_close_matches

        close = get_close_matches(key, _READERS, n=1)
        fix = f'did you mean "{close[0]}"?' if close else "remove it"
        return f'unknown key "{key}"; {fix}'
    if key in PERSONAL_ONLY and not personal:
        return f"{key}: a project cannot set this; move it to {places.pretty(places.personal_config())}"
    return None
