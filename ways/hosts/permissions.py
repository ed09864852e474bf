"""Permission rules, as in settings and in `requires:`: whether one covers every call that another names."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Literal, TypeAlias

from ways.base import places
from ways.base.errors import WaysError
from ways.catalog.regex import Globs, compile_globs

Effect: TypeAlias = Literal["deny", "ask", "allow"]
PathTest: TypeAlias = Callable[[Path], bool]
EFFECTS: tuple[Effect, ...] = ("deny", "ask", "allow")  # in the order in which they are tried

# The client looks for the first tool's path rules under the name of the second.
_FAMILY = {
    **dict.fromkeys(("Write", "MultiEdit", "NotebookEdit"), "Edit"),
    **dict.fromkeys(("Grep", "Glob"), "Read"),
}
_RULE = re.compile(r"([A-Z*][\w*]*|mcp__[\w*.-]+)(?:\((.*)\))?", re.DOTALL)
_ONE_FOLDER = re.compile(r"(?!~/)[^/]+/\*\*")  # as a deny or ask rule, it applies at any depth
_PLAIN = re.compile(r"[^*?[\\]+")
_OUR_GLOB_SYNTAX = re.compile(r"[,{}\"']")  # to the client these are ordinary characters
_ANY = "\x01"  # stands for arbitrary text, which only a wildcard can match


@dataclass(frozen=True)
class PermissionRule:
    text: str
    tool: str
    specifier: str  # empty: every use of the tool
    base: Path | None = None  # what a path with one leading slash is relative to, if not the project


@dataclass(frozen=True)
class SettingsRule:
    """A rule in a settings file."""

    effect: Effect
    rule: PermissionRule
    scope: str
    path: Path


def parse(text: str) -> PermissionRule | None:
    found = _RULE.fullmatch(text.strip())
    if not found:
        return None
    tool = "Agent" if found[1] == "Task" else found[1]
    specifier = (found[2] or "").strip()
    if tool == "Bash" and specifier.endswith(":*"):
        specifier = specifier[:-2].rstrip() + " *"
    return PermissionRule(text.strip(), tool, "" if specifier == "*" else specifier)


def family(tool: str) -> str:
    return _FAMILY.get(tool, tool)


def as_heeded(rule: PermissionRule) -> PermissionRule:
    """The spelling that the client heeds: it ignores `Write(docs/**)`, which `Edit(docs/**)` stands for."""
    if not rule.specifier or rule.tool not in _FAMILY:
        return rule
    tool = family(rule.tool)
    return PermissionRule(f"{tool}({rule.specifier})", tool, rule.specifier)


def deciding(needed: PermissionRule, rules: Iterable[SettingsRule], project: Path) -> SettingsRule | None:
    """The first rule that applies to all of `needed`."""
    return next((entry for entry in rules if _covers(_reach(entry, needed), needed, project)), None)


def read_denial(entry: SettingsRule, project: Path) -> PathTest | None:
    """Which absolute paths a rule forbids to read, in any letter case. None if it is no such rule."""
    if entry.effect != "deny" or not _covers_tool(entry.rule.tool, "Read"):
        return None
    rule = _reach(entry, PermissionRule("Read", "Read", ""))
    folder, pattern = _anchored(replace(rule, specifier=rule.specifier or "//**"), project)
    if "/" in pattern.rstrip("/"):  # its plain beginning may lead through a link
        steps = pattern.strip("/").split("/")
        plain = list(takewhile(_PLAIN.fullmatch, steps))
        folder, pattern = folder.joinpath(*plain), "/".join(["", *steps[len(plain) :]])
    folders = {Path(form(folder).lower()) for form in (os.path.normpath, os.path.realpath)}
    glob = _OUR_GLOB_SYNTAX.sub("?", pattern.lower())

    def covers(path: Path) -> bool:
        path = Path(os.path.normpath(path).lower())
        below = [str(path.relative_to(top)) for top in folders if path.is_relative_to(top)]
        return any(not glob or _globs(glob).match(name) for name in below)

    return covers


def exceptions(needed: PermissionRule, rules: Iterable[SettingsRule], project: Path) -> list[SettingsRule]:
    """The deny and ask rules that take a part out of `needed`."""
    return [entry for entry in rules if entry.effect != "allow" and _cuts_into(entry, needed, project)]


def _cuts_into(entry: SettingsRule, needed: PermissionRule, project: Path) -> bool:
    limit = _reach(entry, needed)
    if _is_about_paths(limit) and limit.specifier and limit.tool == family(needed.tool):
        limit = replace(limit, tool=needed.tool)
        is_at_any_depth = limit.specifier.startswith("**/") or "/" not in limit.specifier.rstrip("/")
        if is_at_any_depth and needed.specifier.endswith("/**"):
            return _anchored(needed, project)[0] == project
    return _covers(needed, limit, project)


def _reach(entry: SettingsRule, needed: PermissionRule) -> PermissionRule:
    """A rule as the client applies it to a call of the needed tool."""
    rule = replace(entry.rule, base=None if entry.scope in ("project", "local") else entry.path.parent)
    if not _is_about_paths(rule):
        return rule
    pattern = rule.specifier.removeprefix("./")
    if entry.effect != "allow" and _ONE_FOLDER.fullmatch(pattern):
        pattern = f"**/{pattern}"
    if entry.effect == "deny" and rule.tool == "Read" and family(needed.tool) == "Edit":
        rule = replace(rule, tool=needed.tool)  # what may not be read may not be edited
    return replace(rule, specifier=pattern)


def _is_about_paths(rule: PermissionRule) -> bool:
    return family(rule.tool) in ("Read", "Edit")


def names_program(rule: PermissionRule, program: str) -> bool:
    """Whether a rule is about some use of a program."""
    first_word = rule.specifier.partition(" ")[0].rpartition("/")[2]
    return _wildcard(rule.tool, "Bash") and _wildcard(first_word or "*", program)


def _covers(outer: PermissionRule, inner: PermissionRule, project: Path) -> bool:
    by_family = bool(outer.specifier) and outer.tool == family(inner.tool)
    if not by_family and not _covers_tool(outer.tool, inner.tool):
        return False
    if not outer.specifier or not inner.specifier:
        return not outer.specifier
    if _is_about_paths(outer):
        return _covers_paths(_anchored(outer, project), _anchored(inner, project))
    samples = [form.replace("*", _ANY) for form in _forms(inner)]
    return all(any(_wildcard(form, sample) for form in _forms(outer)) for sample in samples)


def _covers_tool(outer: str, inner: str) -> bool:
    return _wildcard(_spelt_out(outer), _spelt_out(inner).replace("*", _ANY))


def _spelt_out(tool: str) -> str:
    """An MCP server's name stands for each of its tools."""
    is_server = tool.startswith("mcp__") and tool.count("__") == 1 and "*" not in tool
    return f"{tool}__*" if is_server else tool


def _forms(rule: PermissionRule) -> tuple[str, ...]:
    """`gh *` also stands for a bare `gh`."""
    text = rule.specifier
    bare = rule.tool == "Bash" and text.endswith(" *") and text.count("*") == 1
    return (text, text[:-2]) if bare else (text,)


def _wildcard(pattern: str, text: str) -> bool:
    """`*` is any text, and nothing else is special."""
    return fnmatchcase(text, re.sub(r"[?[]", r"[\g<0>]", pattern)) if "*" in pattern else pattern == text


def _anchored(rule: PermissionRule, project: Path) -> tuple[Path, str]:
    """A path rule as a folder and a gitignore pattern under it."""
    folders = {"//": Path("/"), "~/": places.home(), "/": rule.base or project, "./": project}
    for prefix, folder in folders.items():
        if rule.specifier.startswith(prefix):
            return folder, "/" + rule.specifier.removeprefix(prefix)
    return project, rule.specifier


def _covers_paths(outer: tuple[Path, str], inner: tuple[Path, str]) -> bool:
    if outer == inner:
        return True
    outer_folder, outer_pattern = outer
    folder, pattern = inner
    if "/" not in pattern.rstrip("/"):
        pattern = f"**/{pattern}"
    pattern = pattern.lstrip("/")
    if pattern.endswith("/"):
        pattern += "**"
    # A shallow and a deep path stand in for all that `**` can be.
    shallow = pattern.replace("**/", "").replace("**", _ANY)
    deep = pattern.replace("**", "/".join(_ANY * 32))
    for sample in (shallow, deep):
        path = folder / sample.replace("*", _ANY * 32)
        if not path.is_relative_to(outer_folder):
            return False
        if not _globs(outer_pattern).match(str(path.relative_to(outer_folder))):
            return False
    return True


@lru_cache(1024)
def _globs(pattern: str) -> Globs:
    try:
        return compile_globs((pattern,))
    except WaysError:
        return Globs()
