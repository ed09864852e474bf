"""When each tool applies a rule, as our triggers."""

import re
from textwrap import shorten

from ways.authoring.importing import hookify, patterns
from ways.authoring.importing.rule import NoEquivalent, Rule

_ALWAYS_ON = re.compile(r"\.(cursor|windsurf|continue)rules|(copilot-instructions|global_rules)\.md")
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
