"""When each tool applies a rule, as our triggers."""

import re
from collections.abc import Callable
from textwrap import shorten

from ways.authoring.importing import hookify, patterns, vocabulary
from ways.authoring.importing.rule import NoEquivalent, Rule, WayDraft

_ALWAYS_ON = re.compile(r"\.(cursor|windsurf|continue)rules|(copilot-instructions|global_rules)\.md")
# For the tools whose globs do not start where ours do.
_ANCHORS = {
    "copilot": patterns.at_any_depth,
    "cline": patterns.from_the_top,
    "continue": patterns.from_the_top,
}


def _cursor(rule: Rule) -> WayDraft:
    return _draft(rule, always=rule.flag("alwaysApply", False), globs_key="globs", by_meaning=True)


def _copilot(rule: Rule) -> WayDraft:
    if {"coding-agent", "cloud-agent"}.intersection(rule.get("excludeAgent").words()):
        raise NoEquivalent("excludeAgent: it is not meant for an agent that writes code")
    return _draft(rule, globs_key="applyTo", by_meaning=True)


def _kiro(rule: Rule) -> WayDraft:
    mode = rule.choice("inclusion", "always", "always", "filematch", "auto", "manual")
    if mode == "filematch":
        return _draft(rule, globs_key="fileMatchPattern")
    return _draft(rule, always=mode == "always", by_meaning=mode == "auto")


def _windsurf(rule: Rule) -> WayDraft:
    implied = "glob" if rule.get("globs").value else "model_decision"
    mode = rule.choice("trigger", implied, "always_on", "glob", "model_decision", "manual")
    if mode == "glob":
        return _draft(rule, globs_key="globs")
    return _draft(rule, always=mode == "always_on", by_meaning=mode == "model_decision")


def _rulesync(rule: Rule) -> WayDraft:
    always = rule.flag("root", False) or not rule.get("globs").value
    return _draft(rule, always=always, globs_key="" if always else "globs")


def _cline(rule: Rule) -> WayDraft:
    if rule.get("paths").value == []:
        raise NoEquivalent("paths: [] turns it off")
    return _draft(rule, always=not rule.get("paths").value, globs_key="paths")


def _continue(rule: Rule) -> WayDraft:
    if rule.path.suffix.lower() != ".md":
        raise NoEquivalent("only markdown rules are read; save each of its rules as a .md file")
    if rule.flag("invokable", False):
        raise NoEquivalent("invokable: it is a prompt that a person runs, not a rule")
    written = rule.get("regex").texts()
    if rule.flag("alwaysApply", not written and not rule.get("globs").value):
        return _draft(rule, always=True)
    if not written:
        return _draft(rule, globs_key="globs", by_meaning=True)
    draft = WayDraft()
    listed = _globs(rule, "globs", draft.lost)
    content = patterns.usable_regexes("regex", written, draft.lost, match_case=True)
    if not content or (rule.get("globs").value and not listed):
        raise NoEquivalent("; ".join(draft.lost))
    draft.values = {"description": rule.description(), "globs": listed, "content": content}
    draft.lost.append("regex: tried on the text being written, not on the whole file")
    return draft


def _openhands(rule: Rule) -> WayDraft:
    keywords = patterns.keywords(list(rule.get("triggers").words()), whole=True)
    is_skill = rule.path.name.lower() == "skill.md"
    if rule.get("paths").value:
        draft = _draft(rule, globs_key="paths")
    elif rule.get("inputs").value:
        raise NoEquivalent("it is a task that asks for inputs, which a way cannot")
    elif keywords:
        draft = WayDraft({"description": rule.description(), "pattern": keywords, "pattern_strict": True})
    else:
        draft = _draft(rule, always=not is_skill, by_meaning=True)
    if re.search(r"(?<!\S)!`", rule.body):
        draft.lost.append("its !`commands` are not run; put them in a macro")
    if is_skill and any(path != rule.path for path in rule.path.parent.iterdir()):
        draft.lost.append("the other files of the skill's folder are not copied")
    return draft


# Each tool's converter, and the keys that it accounts for.
_FORMATS: dict[str, tuple[Callable[[Rule], WayDraft], str]] = {
    "cursor": (_cursor, "alwaysapply globs"),
    "copilot": (_copilot, "applyto"),
    "kiro": (_kiro, "inclusion filematchpattern"),
    "windsurf": (_windsurf, "trigger globs"),
    "rulesync": (_rulesync, "root targets globs"),
    "cline": (_cline, "paths"),
    "continue": (_continue, "alwaysapply globs regex invokable"),
    "openhands": (_openhands, "triggers paths type version agent"),
    "hookify": (hookify.convert, "enabled event action pattern conditions tool_matcher"),
}


def convert(tool: str, rule: Rule, subfolder: str) -> WayDraft:
    """`subfolder` is the part of the project that the rule belongs to, if not all of it."""
    converter, keys = _FORMATS[tool]
    draft = _draft(rule, always=True) if _ALWAYS_ON.fullmatch(rule.path.name.lower()) else converter(rule)
    if tool in _ANCHORS:
        draft.change_globs(_ANCHORS[tool])
    if subfolder:
        draft.confine(subfolder)
    known = {*keys.split(), "description", "name"}
    dropped = [key for key, field in rule.fields.items() if field.value and key not in known]
    if dropped:
        draft.lost.append(f"dropped keys: {shorten(', '.join(dropped), 100)}")
    draft.lost += [f"line {problem.line} is dropped ({problem.message})" for problem in rule.problems[:20]]
    draft.body = rule.body
    return draft


def _draft(rule: Rule, *, always: bool = False, globs_key: str = "", by_meaning: bool = False) -> WayDraft:
    draft = WayDraft()
    description = rule.description()
    listed = _globs(rule, globs_key, draft.lost)
    words = ""
    if by_meaning and description and not always and not listed:
        words = vocabulary.derive(description, rule.body)
    if always or listed or words:
        trigger = "session-start" if always else ""
        draft.values = {"description": description, "vocabulary": words, "trigger": trigger, "globs": listed}
    else:
        # Without a trigger, a description would read as a failed attempt to match by meaning.
        draft.values = {"summary": description}
        draft.lost.append("nothing applies it automatically; add a trigger, or use `ways show way`")
    return draft


def _globs(rule: Rule, key: str, lost: list[str]) -> list[str]:
    texts = [rule.written(key)] if isinstance(rule.get(key).value, dict) else rule.get(key).texts()
    return patterns.usable_globs(key, texts, lost)
