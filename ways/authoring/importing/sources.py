"""Finding rule files, and telling whose they are."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ways.authoring.importing import rule
from ways.authoring.importing.destination import Destination
from ways.base import places, tree
from ways.base.errors import WaysError
from ways.base.tree import leaves

MAX_ENTRIES = 2_000_000
MAX_RULES = 5_000

# Where each tool keeps rules. The groups are the folder that they govern, and a rule's name.
_HOMES = [
    (tool, re.compile(rf"(.*?)/{place}", re.IGNORECASE | re.DOTALL))
    for tool, place in (
        ("cursor", r"\.cursor/rules/(.+?)(?:/RULE)?\.mdc?"),
        ("cursor", r"\.(cursorrules)"),
        ("copilot", r"\.github/instructions/(.+)\.instructions\.md"),
        ("copilot", r"\.github/copilot-(instructions)\.md"),
        ("kiro", r"\.kiro/steering/(.+)\.md"),
        ("windsurf", r"\.(?:windsurf|devin)/rules/(.+)\.md"),
        ("windsurf", r"\.(windsurfrules)"),
        ("windsurf", r"\.codeium/windsurf/memories/(global_rules)\.md"),
        ("copilot", r"\.copilot/instructions/(.+)\.instructions\.md"),
        ("cline", r"\.(clinerules)"),
        ("cline", r"\.cline/?rules/(?!(?:workflows|hooks|skills)/)(.+)\.(?:md|txt)"),
        ("continue", r"\.continue/rules/(.+)\.(?:md|ya?ml)"),
        ("continue", r"\.(continuerules)"),
        ("openhands", r"\.(?:openhands|agents)/(?:skills|microagents)/(.+?)(?:/SKILL)?\.md"),
        ("rulesync", r"\.rulesync/rules/(.+)\.md"),
        ("skills", r"\.claude/(?:skills/|config/)?(skill-rules)\.json"),
        ("hookify", r"\.claude/hookify\.([^/]+)\.local\.md"),
        ("claude", r"\.claude/rules/(.+)\.md"),
    )
]
_CLINE_IN_HOME = ("Documents/Cline/Rules", "Cline/Rules")
_IN_HOME = (
    *_CLINE_IN_HOME,
    *(".cline/rules", ".continue/rules", ".copilot/instructions", ".cursor/rules", ".kiro/steering"),
    *(".agents/skills", ".openhands/microagents", ".openhands/skills"),
    ".codeium/windsurf/memories/global_rules.md",
)
# Away from home, a file is known by its name, or else by a key.
_NAMES = {
    "cursor": r"(.+)\.mdc",
    "copilot": r"(.+)\.instructions\.md",
    "hookify": r"hookify\.(.+?)(?:\.local)?\.md",
    "skills": r"(skill-rules)\.json",
}
_KEYS = {"alwaysapply": "cursor", "applyto": "copilot", "inclusion": "kiro", "conditions": "hookify"}
_RULE_FOLDER = re.compile(
    r"/\.(cursor|github|kiro|windsurf|devin|claude|cline|continue|rulesync)"
    r"(/(rules|instructions|steering)(/.*)?)?$"
    r"|/\.clinerules(/.*)?$|/\.openhands(/(skills|microagents))?$|/\.claude/(skills|config)$"
)
_SUFFIXES = (".md", ".mdc", ".txt", ".yaml", ".yml", "rules", "skill-rules.json")
_NOT_ENTERED = (*tree.GENERATED, "venv", "vendor", "target")


@dataclass(frozen=True)
class RuleFile:
    path: Path
    tool: str = ""
    name: str = ""
    subfolder: str = ""  # of the project, if the rule governs only that
    refusal: str = ""  # why it must not be read
    part: str = ""  # a heading or a skill, where the file holds several rules


def find(typed: Sequence[str], destination: Destination) -> list[RuleFile]:
    """The rules at these paths or in the usual places, and then the sections that are named."""
    root_files = destination.root_files()
    sections = []
    paths = [] if typed else _usual_places(destination)
    for path in dict.fromkeys(typed):
        file, _, heading = path.partition("#")
        guide = _seen_from(destination.project, Path(file))
        if guide in root_files:
            sections.append(RuleFile(guide, "sections", part=heading))
        else:
            paths.append(Path(path))
    return _rule_files(paths, destination) + sections


def _usual_places(destination: Destination) -> list[Path]:
    if not destination.is_personal:
        return [destination.project]
    options = [places.home() / name for name in _IN_HOME]
    options.append(places.claude() / "skills/skill-rules.json")
    return [path for path in options if path.exists()]


def _rule_files(paths: list[Path], destination: Destination) -> list[RuleFile]:
    found: dict[Path, RuleFile] = {}
    for path in paths:
        if not os.path.lexists(path):
            raise WaysError(f"{path}: no such file or folder; name a rule file or a folder of them")
        for item in _under(_seen_from(destination.project, path), destination):
            found.setdefault(item.path, item)
            if len(found) > MAX_RULES:
                raise WaysError(f"more than {MAX_RULES:,} rule files; name fewer at a time")
    # Teams link one file into several tools' folders. It is one rule, read as its real name says.
    by_target: dict[str | Path, RuleFile] = {}
    for item in sorted(found.values(), key=_real_names_first):
        target = item.path if item.refusal or item.tool == "agents" else os.path.realpath(item.path)
        by_target.setdefault(target, item)
    return sorted(by_target.values(), key=lambda item: item.path)


def _real_names_first(item: RuleFile) -> tuple[bool, Path]:
    is_linked = os.path.realpath(item.path) != str(item.path)
    return is_linked, item.path


def _seen_from(project: Path, path: Path) -> Path:
    """A path inside the project starts with the project's, however it was typed."""
    path = Path(os.path.abspath(path))
    for top in reversed((path, *path.parents)):
        if os.path.realpath(top) == str(project):
            return project / path.relative_to(top)
    return path


def _under(top: Path, destination: Destination) -> Iterator[RuleFile]:
    bound = project = destination.project
    if not top.is_relative_to(project):
        bound = top if top.is_dir() else top.parent
    if refusal := _refusal(top, bound):
        yield RuleFile(top, refusal=refusal)
    elif top.is_dir():
        yield from _in_folder(top, bound, destination)
    else:
        unknown = "this is in no format that can be imported; docs/importing.md lists them"
        yield _at_home(top, project) or _by_name(top) or _by_keys(top) or RuleFile(top, refusal=unknown)


def _in_folder(top: Path, bound: Path, destination: Destination) -> Iterator[RuleFile]:
    project = destination.project
    is_collection = top != project and not os.path.lexists(top / ".git")
    wants_claude_rules = "/.claude/rules/" in f"{top}/"
    for path in _walk(top, bound, destination.ignored):
        item = _at_home(path, project)
        if is_collection and not item:
            item = _by_name(path)
        if item and item.tool == "claude" and not wants_claude_rules:
            continue
        if item and item.tool == "agents" and str(path) in destination.ignored:
            continue
        if item and item.tool == "openhands" and not _is_openhands_rule(path):
            continue
        if (item or path.is_dir()) and (refusal := _refusal(path, bound)):
            item = RuleFile(path, refusal=refusal)
        elif not item and is_collection and path.parent == top and not _refusal(path, bound):
            item = _by_keys(path)
        if item:
            yield item


def _is_openhands_rule(path: Path) -> bool:
    """Not a skill's supporting file, nor a plain skill in the folder that many tools share."""
    if path.name.lower() == "readme.md":
        return False
    if path.name.lower() != "skill.md":
        return not any(os.path.exists(folder / "SKILL.md") for folder in path.parents)
    if "/.agents/skills/" not in str(path):
        return True
    with suppress(OSError, WaysError):
        return bool(rule.read(path).fields.keys() & {"triggers", "paths"})
    return False


def _walk(top: Path, bound: Path, ignored: frozenset[str]) -> Iterator[Path]:
    """Every file, and each rule folder that is a link out of bounds."""
    try:
        for folder in tree.walk(top, MAX_ENTRIES, every_name=True):
            named = [child for child in folder.files if tree.has_suffix(child.name, *_SUFFIXES)]
            links = [child for child in folder.folders if _is_rule_link_out(child, bound)]
            yield from (Path(child.path) for child in (*named, *links))
            folder.folders = [child for child in folder.folders if _may_hold_rules(child, bound, ignored)]
    except tree.TooLarge:
        raise WaysError(f"{top} has over {MAX_ENTRIES:,} files; name the folders that hold rules") from None


def _is_rule_link_out(folder: tree.Child, bound: Path) -> bool:
    if not folder.is_symlink() or "/.claude/" in folder.path:
        return False
    return bool(_RULE_FOLDER.search(folder.path)) and leaves(folder.path, bound)


def _may_hold_rules(folder: tree.Child, bound: Path, ignored: frozenset[str]) -> bool:
    is_rule_folder = bool(_RULE_FOLDER.search(folder.path))
    if folder.is_symlink():
        return is_rule_folder and not leaves(folder.path, bound)
    if is_rule_folder:
        return True
    if folder.path in ignored:
        return False
    if folder.name in _NOT_ENTERED or os.path.dirname(folder.path).endswith("/.claude"):
        return False
    return not os.path.lexists(f"{folder.path}/.git")  # another project, or a worktree of this one


def _refusal(path: Path, bound: Path) -> str:
    """A link could bring a private file into a folder that gets committed."""
    if leaves(path, bound):
        return f"a link leads out of {bound.name}/, so it is not copied; to import its target, name that"
    is_linked_file = path.is_symlink() and path.is_file()
    if is_linked_file and not re.search(r"(?i)(\.mdc?|rules(\.json)?)$", os.path.realpath(path)):
        return "this is a link to something other than a rule file, so it is not copied"
    return ""


def _at_home(path: Path, project: Path) -> RuleFile | None:
    for tool, home in _HOMES:
        if matched := home.fullmatch(str(path)):
            governed = Path(matched[1] or "/")
            subfolder = str(governed.relative_to(project)) if project in governed.parents else ""
            return RuleFile(path, tool, matched[2], subfolder)
    if path.name.lower() == "agents.md" and project in path.parent.parents:
        return RuleFile(path, "agents", "", str(path.parent.relative_to(project)))
    if tree.has_suffix(path.name, ".md", ".txt"):
        for name in _CLINE_IN_HOME:
            if str(path).startswith(f"{places.home()}/{name}/"):
                return RuleFile(path, "cline", path.stem)
    return None


def _by_name(path: Path) -> RuleFile | None:
    for tool, name in _NAMES.items():
        matched = re.fullmatch(name, path.name, re.IGNORECASE)
        if matched:
            return RuleFile(path, tool, matched[1])
    return None


def _by_keys(path: Path) -> RuleFile | None:
    with suppress(OSError, WaysError):
        written = rule.read(path)
        tool = next((tool for key, tool in _KEYS.items() if key in written.fields), "")
        if written.get("trigger").word().lower() in ("always_on", "glob", "model_decision", "manual"):
            tool = "windsurf"
        elif {"event", "pattern"} <= written.fields.keys():
            tool = "hookify"
        return RuleFile(path, tool, path.stem) if tool else None
    return None
