"""When each tool applies a rule or a guide such as AGENTS.md, as our triggers."""

import os
import re
from pathlib import Path
from textwrap import shorten

from ways.authoring.importing import hookify, patterns, references
from ways.authoring.importing.destination import Destination, users_file
from ways.authoring.importing.rule import NoEquivalent, Rule, one_line, text_of
from ways.base import files, tree
from ways.base.errors import WaysError
from ways.catalog import sections

_ALWAYS_ON = re.compile(r"\.(cursor|windsurf|continue)rules|(copilot-instructions|global_rules)\.md")
_ENTERING = r"^(cd|pushd) |(-C|--prefix|--cwd|--dir|--directory)[ =]"
_DESCRIPTION_LENGTH = 160
# The keys that each tool's conversion accounts for.
_KEYS = {
    "cursor": "alwaysapply globs",
    "copilot": "applyto",
    "kiro": "inclusion filematchpattern",
    "windsurf": "trigger globs",
    "rulesync": "root targets globs",
    "cline": "paths",
    "continue": "alwaysapply globs regex invokable",
    "openhands": "triggers paths type version agent",
    "hookify": "enabled event action pattern conditions tool_matcher",
}


def of_rule_file(rule: Rule) -> None:
    problems = rule.read()
    if _ALWAYS_ON.fullmatch(rule.path.name.lower()):
        _applies(rule, always=True)
    else:
        _as_its_tool_does(rule)
    if rule.subfolder:
        rule.confine()
    known = {*_KEYS[rule.tool].split(), "description", "name"}
    dropped = [key for key, field in rule.fields.items() if field.value and key not in known]
    if dropped:
        rule.notes.append(f"dropped keys: {shorten(', '.join(dropped), 100)}")
    rule.notes += [f"line {problem.line} is dropped ({problem.message})" for problem in problems[:20]]
    if not rule.body.strip():
        raise NoEquivalent("it has no text")


def _as_its_tool_does(rule: Rule) -> None:
    match rule.tool:
        case "cursor":
            _applies(rule, always=rule.flag("alwaysApply", False), globs="globs", by_meaning=True)
        case "copilot":
            if {"coding-agent", "cloud-agent"}.intersection(rule.get("excludeAgent").words()):
                raise NoEquivalent("excludeAgent: it is not meant for an agent that writes code")
            _applies(rule, globs="applyTo", by_meaning=True)
        case "kiro":
            mode = rule.choice("inclusion", "always", "always", "filematch", "auto", "manual")
            globs = "fileMatchPattern" if mode == "filematch" else ""
            _applies(rule, always=mode == "always", globs=globs, by_meaning=mode == "auto")
        case "windsurf":
            implied = "glob" if rule.get("globs").value else "model_decision"
            mode = rule.choice("trigger", implied, "always_on", "glob", "model_decision", "manual")
            globs = "globs" if mode == "glob" else ""
            _applies(rule, always=mode == "always_on", globs=globs, by_meaning=mode == "model_decision")
        case "rulesync":
            always = rule.flag("root", False) or not rule.get("globs").value
            _applies(rule, always=always, globs="" if always else "globs")
        case "cline":
            if rule.get("paths").value == []:
                raise NoEquivalent("paths: [] turns it off")
            _applies(rule, always=not rule.get("paths").value, globs="paths")
        case "continue":
            _continue(rule)
        case "openhands":
            _openhands(rule)
        case "hookify":
            hookify.convert(rule)


def _continue(rule: Rule) -> None:
    if rule.path.suffix.lower() != ".md":
        raise NoEquivalent("only markdown rules are read; save each of its rules as a .md file")
    if rule.flag("invokable", False):
        raise NoEquivalent("invokable: it is a prompt that a person runs, not a rule")
    written = rule.get("regex").texts()
    if rule.flag("alwaysApply", not written and not rule.get("globs").value):
        _applies(rule, always=True)
    elif not written:
        _applies(rule, globs="globs", by_meaning=True)
    else:
        listed = _globs(rule, "globs")
        content = patterns.usable_regexes("regex", written, rule.notes, match_case=True)
        if not content or (rule.get("globs").value and not listed):
            raise NoEquivalent("; ".join(rule.notes))
        rule.values = {"description": rule.description(), "globs": listed, "content": content}
        rule.notes.append("regex: tried on the text being written, not on the whole file")


def _openhands(rule: Rule) -> None:
    keywords = patterns.keywords(list(rule.get("triggers").words()), whole=True)
    is_skill = rule.path.name.lower() == "skill.md"
    if rule.get("paths").value:
        _applies(rule, globs="paths")
    elif rule.get("inputs").value:
        raise NoEquivalent("it is a task that asks for inputs, which a way cannot")
    elif keywords:
        rule.values = {"description": rule.description(), "pattern": keywords, "pattern_strict": True}
    else:
        _applies(rule, always=not is_skill, by_meaning=True)
    if re.search(r"(?<!\S)!`", rule.body):
        rule.notes.append("its !`commands` are not run; put them in a macro")
    if is_skill and any(path != rule.path for path in rule.path.parent.iterdir()):
        rule.notes.append("the other files of the skill's folder are not copied")


def _applies(rule: Rule, *, always: bool = False, globs: str = "", by_meaning: bool = False) -> None:
    """`globs` is the key that lists the rule's files."""
    description, listed = rule.description(), _globs(rule, globs)
    if always or listed:
        trigger = "session-start" if always else ""
        rule.values = {"description": description, "trigger": trigger, "globs": listed}
    elif by_meaning and description:
        rule.values = {"description": description, "vocabulary": patterns.vocabulary(description, rule.body)}
    else:
        # Without a trigger, a description would read as a failed attempt to match by meaning.
        rule.values = {"summary": description}
        rule.notes.append("nothing applies it automatically; add a trigger, or use `ways show way`")


def _globs(rule: Rule, key: str) -> list[str]:
    texts = [rule.written(key)] if isinstance(rule.get(key).value, dict) else rule.get(key).texts()
    return [patterns.anchored(rule.tool, glob) for glob in patterns.usable_globs(key, texts, rule.notes)]


def of_folder(rule: Rule, destination: Destination) -> None:
    """A nested AGENTS.md, as a way that includes it for its folder."""
    if not destination.is_shared(rule.path):
        raise NoEquivalent("git ignores it, so no way includes it")
    if not files.read_text(rule.path).strip():
        raise NoEquivalent("it has no text")
    # With no text of its own, the way is silent when Claude Code has loaded the file.
    rule.values = {
        "globs": f"{patterns.in_glob(rule.subfolder)}/**",
        "commands": rf"""({_ENTERING})["']?(\./|/[^"' ]*/)?{patterns.in_regex(rule.subfolder)}([/"' ]|$)""",
        **destination.only_here(),
        "include": destination.include_path(rule.path),
    }


def of_section(rule: Rule, destination: Destination) -> None:
    """A way that is matched by its meaning. The rule gets the section's real file and full name."""
    path = _readable(rule.path, destination)
    if not rule.part:
        raise NoEquivalent(f"name one of its sections, as in '{rule.path.name}#Heading'")
    every = sections.split(text_of(path))
    section = sections.find(every, rule.part)
    text = one_line(section.text.partition("\n")[2])
    if not text:
        raise NoEquivalent("it has no text")
    rule.path, rule.name, rule.part = path, section.title, _full_name(every, section)
    description = shorten(f"{one_line(section.title)}: {text}", _DESCRIPTION_LENGTH, placeholder="")
    rule.values = {"description": description, "vocabulary": patterns.vocabulary(section.title, section.text)}
    if path != users_file():
        rule.values |= destination.only_here()
    if section.parents[1:]:  # a heading such as "Details" says little by itself
        rule.body = f"Under {' > '.join(section.parents)}:\n\n"
    if path == users_file() or path.resolve() in destination.loaded:  # an include of it would be silent
        rule.body += section.text
        references.expand(rule, destination)
    else:
        rule.values["include"] = f"{destination.include_path(path)}#{sections.name_of(every, section)}"


def _readable(path: Path, destination: Destination) -> Path:
    """The file itself, or the other root file that it links to."""
    if path == users_file():
        return path
    real = Path(os.path.realpath(path))
    if not destination.is_shared(path) or not tree.has_suffix(real.name, ".md"):
        raise WaysError("git ignores it, or it is a link to a private file, so it is not copied")
    return real if real in destination.root_files() else path


def _full_name(every: list[sections.Section], section: sections.Section) -> str:
    """By all its parents, so that moving a namesake out of the file does not change it."""
    twins = [other for other in every if (other.parents, other.title) == (section.parents, section.title)]
    name = " > ".join((*section.parents, section.title))
    return name if section == twins[0] else f"{name} ({twins.index(section) + 1})"
