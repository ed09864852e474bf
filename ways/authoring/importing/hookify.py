"""hookify's events and conditions as our triggers. No way fires where its rule would not have."""

import re
from typing import NamedTuple

from ways.authoring.importing import lookaround, patterns
from ways.authoring.importing.rule import NoEquivalent, Rule
from ways.authoring.lint.triggers import matches_everything
from ways.base.errors import WaysError
from ways.catalog import fields
from ways.catalog.regex import compile_regex

_KEYS = {
    "command": "commands",
    "file_path": "files",
    **dict.fromkeys(("new_text", "new_string", "content"), "content"),
    **dict.fromkeys(("user_prompt", "prompt"), "pattern"),
    "url": "urls",
}
# The field that a bare pattern is tried on, for each event.
_EVENT_FIELDS = {
    "bash": "command",
    "file": "new_text",
    "prompt": "user_prompt",
    "all": "content",
    "stop": "reply",
}
_EVENT_KEYS = {"bash": {"commands"}, "file": {"files", "content"}, "prompt": {"pattern"}}
_LITERALS = {
    "contains": "{}",
    "not_contains": "{}",
    "equals": "^{}$",
    "starts_with": "^{}",
    "ends_with": "{}$",
}
_WRITING_TOOLS = {"Edit", "Write", "MultiEdit", "NotebookEdit", "Bash"}
_TOOLS = {"commands": {"Bash"}, "urls": {"WebFetch"}, "pattern": set()}  # whose calls have each key
_ANYTHING = "(?s:.*)"


class Condition(NamedTuple):
    field: str
    operator: str
    pattern: str

    def __str__(self) -> str:
        return f'{self.field} {self.operator} "{self.pattern[:60]}"'


def convert(rule: Rule) -> None:
    if not rule.flag("enabled", True):
        raise NoEquivalent("enabled: false")
    event = rule.choice("event", "all", *_EVENT_FIELDS)
    rule.values["description"] = rule.description()
    conditions = _conditions(rule)
    if event != "stop":
        _on_event(rule, event, conditions or [_bare_pattern(rule, event)])
    elif conditions:
        _asking_for_a_command(rule, conditions)
    elif (split := _split(_bare_pattern(rule, event))).excluded:
        raise NoEquivalent("its pattern has a look-around, which has no equivalent at the end of a turn")
    else:
        rule.values["reply"] = split.required
    blocks = rule.choice("action", "warn", "warn", "block") == "block"
    if blocks and event == "stop":
        rule.notes.append("block: the agent is sent back once in a turn, and may then stop")
    elif blocks:
        rule.block()


def _on_event(rule: Rule, event: str, conditions: list[Condition]) -> None:
    required: dict[str, list[str]] = {}  # regexes, under our keys
    excluded: dict[str, list[str]] = {}
    for condition in conditions:
        key, split = _key(condition, event), _split(condition)
        if split.required:
            required.setdefault(key, []).append(split.required)
        for regex in split.excluded:
            excluded.setdefault(key, []).append(_anywhere(key, regex, _ANYTHING))
        if not split.exact:
            rule.notes.append(f"{condition} is silent if a text has an exception too, or its parts overlap")
    keys = {*required, *excluded}
    if len(keys) > 1 and keys != {"files", "content"}:
        raise NoEquivalent("its conditions are on fields that no one call has together")
    if len(excluded) > 1:
        raise NoEquivalent("it has exceptions for both paths and text, and unless: would need both to hit")
    required = required or {min(keys): ["."]}  # a rule of exceptions alone needs a trigger
    sees_shell = "content" not in keys - required.keys()  # what a command writes is often unknown
    if unseen := _unseen_writers(min(keys), rule.get("tool_matcher").word(), sees_shell):
        excluded["tool_name"] = [f"^({'|'.join(sorted(unseen))})$"]
    for key, regexes in required.items():
        rule.values |= _trigger(key, lookaround.in_any_order(regexes, _ANYTHING))
        if len(regexes) > 1:
            where = f"where its {len(regexes)} conditions match the same characters"
            rule.notes.append(f"{key}: does not fire {where}")
    if excluded and "trigger" in rule.values:
        raise NoEquivalent("it fires on every prompt but some, which no way can")
    if excluded:
        rule.values["unless"] = {**excluded, "pattern_strict": "pattern" in excluded}


def _asking_for_a_command(rule: Rule, conditions: list[Condition]) -> None:
    """A rule that looks for a command in the transcript asks for that command to be run."""
    if [(one.field, one.operator) for one in conditions] != [("transcript", "not_contains")]:
        raise NoEquivalent(f"{' and '.join(map(str, conditions))} has no equivalent at the end of a turn")
    commands = [patterns.in_regex(one.strip()) for one in conditions[0].pattern.split("|") if one.strip()]
    if not commands:
        raise NoEquivalent(f"{conditions[0]} has an empty pattern")
    rule.values |= {"globs": "**", "at": "stop", "unless": {"commands": commands}}
    when = "after a turn that changed a file, unless such a command then succeeded"
    rule.notes.append(f"transcript: it comes {when}")


def _bare_pattern(rule: Rule, event: str) -> Condition:
    pattern = rule.text("pattern")  # hookify has no lists, so `[abc]` is a character class
    if not pattern:
        raise NoEquivalent("it has neither a pattern nor conditions, so it never fired")
    return Condition(_EVENT_FIELDS[event], "regex_match", pattern)


def _conditions(rule: Rule) -> list[Condition]:
    """The one list of mappings in any of these formats: each item is read as a block of its own."""
    if not (field := rule.get("conditions")).value:
        return []
    conditions = []
    for item in re.split(r"(?m)^[ \t]*-[ \t]+", rule.written("conditions"))[1:]:
        item = re.sub(r"^\{(.*)\}\s*$", r"\1", item)
        lines = [line.strip() for line in re.split(r"\n|,\s*(?=(?:field|operator|pattern):)", item)]
        entry = Rule(rule.path, fields=fields.read("\n".join(lines), rule.path)[0], lines=lines)
        operator = entry.get("operator").word().lower() or "regex_match"
        conditions.append(Condition(entry.get("field").word().lower(), operator, entry.text("pattern")))
    if not conditions:
        raise WaysError(f"line {field.line}: conditions: expected a list, each item starting `- field:`")
    return conditions


def _key(condition: Condition, event: str) -> str:
    key = _KEYS.get(condition.field)
    if not key or condition.operator not in (*_LITERALS, "regex_match"):
        raise NoEquivalent(f"{condition} has no equivalent, and without it the way would fire too widely")
    if key not in _EVENT_KEYS.get(event, {key}):
        raise NoEquivalent(f"a {event} event has no field {condition.field}")
    return key


def _split(condition: Condition) -> lookaround.Split:
    if not condition.pattern:
        raise NoEquivalent(f"{condition} has an empty pattern")
    if condition.operator == "regex_match":
        split = lookaround.split(re.sub(r"(?<!\\)\\Z", r"\\z", condition.pattern))
    else:  # the other operators do not ignore case
        regex = _LITERALS[condition.operator].format(f"(?-i:{patterns.in_regex(condition.pattern)})")
        is_exception = condition.operator == "not_contains"
        split = lookaround.Split(excluded=[regex]) if is_exception else lookaround.Split(regex)
    try:
        for regex in (split.required, *split.excluded):
            compile_regex(regex)
    except WaysError as error:
        raise NoEquivalent(str(error)) from None
    return split


def _unseen_writers(key: str, matcher: str, sees_shell: bool) -> set[str]:
    """The tools whose writes a way with this key would see, and its rule did not."""
    seen = _WRITING_TOOLS if sees_shell else _WRITING_TOOLS - {"Bash"}
    if matcher not in ("", "*"):
        named = set(matcher.split("|"))
        if not named & _TOOLS.get(key, {"Edit", "Write"}):
            raise NoEquivalent(f"tool_matcher: {matcher[:60]} has no equivalent with these conditions")
        seen = seen & named
    return _WRITING_TOOLS - seen if key in ("files", "content") else set()


def _trigger(key: str, regex: str) -> dict[str, str | bool]:
    everything = matches_everything(compile_regex(regex))
    if key == "pattern":
        return {"trigger": "session-start"} if everything else {key: regex, "pattern_strict": True}
    if everything:
        return {"tool_name": "^Bash$"} if key == "commands" else {key: "."}
    return {key: _anywhere(key, regex, ".*")}


def _anywhere(key: str, regex: str, lead: str) -> str:
    """hookify searches the whole command, quoted text too; ours has to start at a word."""
    if key != "commands" or re.fullmatch(r"\^[^|]*", regex):
        return regex
    return f"{lead}(?:{regex})" if "|" in regex else lead + regex
