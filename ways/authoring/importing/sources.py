"""Finding rule files, and telling whose they are."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ways.authoring.importing.destination import Destination
from ways.authoring.importing.rule import Rule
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
_IN_HOME = (
    *("Documents/Cline/Rules", "Cline/Rules"),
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


def find(typed: Sequence[str], destination: Destination) -> list[Rule]:
    """The rules at these paths or in the usual places, and then the sections that are named."""
    found: dict[Path, Rule] = {}
    sections = []
    guides = destination.root_files()
    for written in dict.fromkeys(typed or map(str, _usual_places(destination))):
        file, _, heading = written.partition("#")
        guide = _seen_from(destination.project, file)
        if guide in guides:
            sections.append(Rule(guide, "sections", part=heading))
            continue
        for rule in _under(written, destination):
            found.setdefault(rule.path, rule)
            if len(found) > MAX_RULES:
                raise WaysError(f"more than {MAX_RULES:,} rule files; name fewer at a time")
    # Teams link one file into several tools' folders. It is one rule, read as its real name says.
    by_target: dict[Path, Rule] = {}
    for path, rule in sorted(found.items()):
        target = path if rule.refusal or rule.tool == "agents" else Path(os.path.realpath(path))
        if target == path or target not in by_target:
            by_target[target] = rule
    return sorted(by_target.values(), key=lambda rule: rule.path) + sections


def _usual_places(destination: Destination) -> list[Path]:
    if not destination.is_personal:
        return [destination.project]
    options = [places.home() / name for name in _IN_HOME]
    options.append(places.claude() / "skills/skill-rules.json")
    return [path for path in options if path.exists()]


def _seen_from(project: Path, written: str) -> Path:
    """A path inside the project starts with the project's, however it was typed."""
    path = Path(os.path.abspath(written))
    for top in reversed((path, *path.parents)):
        if os.path.realpath(top) == str(project):
            return project / path.relative_to(top)
    return path


def _under(written: str, destination: Destination) -> Iterator[Rule]:
    bound = project = destination.project
    top = _seen_from(project, written)
    if not os.path.lexists(top):
        raise WaysError(f"{written}: no such file or folder; name a rule file or a folder of them")
    if not top.is_relative_to(project):
        bound = top if top.is_dir() else top.parent
    if refusal := _link_refusal(top, bound):
        yield Rule(top, refusal=refusal)
    elif top.is_dir():
        for rule in _in_folder(top, bound, destination):
            rule.refusal = _link_refusal(rule.path, bound)
            yield rule
    else:
        unknown = "this is in no format that can be imported; docs/importing.md lists them"
        yield _at_home(top, project) or _by_name(top) or _by_keys(top) or Rule(top, refusal=unknown)


def _in_folder(top: Path, bound: Path, destination: Destination) -> Iterator[Rule]:
    """With each rule folder that is a link out of bounds, so that its refusal is reported."""
    ignored = destination.ignored
    is_collection = top != destination.project and not os.path.lexists(top / ".git")
    try:
        for folder in tree.walk(top, MAX_ENTRIES, every_name=True):
            for path in (Path(file.path) for file in folder.files if tree.has_suffix(file.name, *_SUFFIXES)):
                rule = _at_home(path, destination.project)
                if is_collection and not rule:
                    may_read = not folder.prefix and not _link_refusal(path, bound)
                    rule = _by_name(path) or (_by_keys(path) if may_read else None)
                if rule and _is_wanted(rule, top, ignored):
                    yield rule
            yield from (Rule(Path(child.path)) for child in folder.folders if _is_rule_link_out(child, bound))
            folder.folders = [child for child in folder.folders if _may_hold_rules(child, bound, ignored)]
    except tree.TooLarge:
        raise WaysError(f"{top} has over {MAX_ENTRIES:,} files; name the folders that hold rules") from None


def _is_wanted(rule: Rule, top: Path, ignored: frozenset[str]) -> bool:
    """Whether a file counts that was not itself named."""
    path = rule.path
    if rule.tool == "claude":
        return "/.claude/rules/" in f"{top}/"
    if rule.tool == "agents":
        return str(path) not in ignored
    if rule.tool != "openhands":
        return True
    # Not a skill's supporting file, nor a plain skill in the folder that many tools share.
    if path.name.lower() != "skill.md":
        in_skill = any(os.path.exists(folder / "SKILL.md") for folder in path.parents)
        return not in_skill and path.name.lower() != "readme.md"
    if "/.agents/skills/" not in str(path):
        return True
    with suppress(OSError, WaysError):
        rule.read()
    return bool(rule.fields.keys() & {"triggers", "paths"})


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


def _link_refusal(path: Path, bound: Path) -> str:
    """A link could bring a private file into a folder that gets committed."""
    if leaves(path, bound):
        return f"a link leads out of {bound.name}/, so it is not copied; to import its target, name that"
    is_linked_file = path.is_symlink() and path.is_file()
    if is_linked_file and not re.search(r"(?i)(\.mdc?|rules(\.json)?)$", os.path.realpath(path)):
        return "this is a link to something other than a rule file, so it is not copied"
    return ""


def _at_home(path: Path, project: Path) -> Rule | None:
    for tool, home in _HOMES:
        if matched := home.fullmatch(str(path)):
            governed = Path(matched[1] or "/")
            subfolder = str(governed.relative_to(project)) if project in governed.parents else ""
            return Rule(path, tool, matched[2], subfolder)
    if path.name.lower() == "agents.md" and project in path.parent.parents:
        return Rule(path, "agents", "", str(path.parent.relative_to(project)))
    if re.fullmatch(r"~/(Documents/)?Cline/Rules/.+(?i:\.md|\.txt)", places.pretty(path)):
        return Rule(path, "cline", path.stem)
    return None


def _by_name(path: Path) -> Rule | None:
    for tool, name in _NAMES.items():
        if matched := re.fullmatch(name, path.name, re.IGNORECASE):
            return Rule(path, tool, matched[1])
    return None


def _by_keys(path: Path) -> Rule | None:
    rule = Rule(path, name=path.stem)
    with suppress(OSError, WaysError):
        rule.read()
        rule.tool = next((tool for key, tool in _KEYS.items() if key in rule.fields), "")
        if rule.get("trigger").word().lower() in ("always_on", "glob", "model_decision", "manual"):
            rule.tool = "windsurf"
        elif {"event", "pattern"} <= rule.fields.keys():
            rule.tool = "hookify"
    return rule if rule.tool else None
