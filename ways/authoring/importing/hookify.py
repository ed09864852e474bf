"""hookify's events and conditions as our triggers."""

import re
from dataclasses import dataclass

from ways.authoring.importing.rule import NoEquivalent, Rule, WayDraft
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
_EVENT_FIELDS = {"bash": "command", "file": "new_text", "prompt": "user_prompt", "all": "content"}
_LITERALS = {"contains": "{}", "equals": "^{}$", "starts_with": "^{}", "ends_with": "{}$"}
_TOOLS = {
    "commands": {"Bash"},
    "files": {"Edit", "Write"},
    "content": {"Edit", "Write"},
    "urls": {"WebFetch"},
}


@dataclass(frozen=True)
class Condition:
    field: str
    operator: str
    pattern: str

    def __str__(self) -> str:
        return f'{self.field} {self.operator} "{self.pattern[:60]}"'


def convert(rule: Rule) -> WayDraft:
    if not rule.flag("enabled", True):
        raise NoEquivalent("enabled: false")
    event = rule.choice("event", "all", *_EVENT_FIELDS, "stop")
    if event == "stop":
        raise NoEquivalent("event: stop; no way fires when Claude stops")
    lost: list[str] = []
    if conditions := _conditions(rule):
        triggers = _all_of(conditions, lost)
    elif pattern := _pattern(rule):
        name = _EVENT_FIELDS[event]
        triggers = {_KEYS[name]: _regex(Condition(name, "regex_match", pattern))}
    else:
        raise NoEquivalent("it has neither a pattern nor conditions, so it never fired")
    matcher = rule.get("tool_matcher").word()
    tools = {tool for key in triggers for tool in _TOOLS.get(key, ())}
    if matcher not in ("", "*") and not tools <= set(matcher.split("|")):
        lost.append(f"tool_matcher: {matcher[:60]} is dropped, so it fires more widely")
    draft = WayDraft({"description": rule.description()}, lost)
    for key, regex in triggers.items():
        draft.values |= _trigger(key, regex)
    if rule.choice("action", "warn", "warn", "block") == "block":
        # A trigger that is wider than the rule's would hold calls that the rule let through.
        draft.values["hold"] = hold = bool(tools) and not lost
        lost.append("block: " + ("hold refuses a call only once" if hold else "it only advises now"))
    return draft


def _pattern(rule: Rule) -> str:
    """hookify has no lists, so `[abc]` is a character class."""
    field = rule.get("pattern")
    return field.value if isinstance(field.value, str) else rule.written("pattern")


def _conditions(rule: Rule) -> list[Condition]:
    """The one list of mappings in any of these formats: each item is read as a block of its own."""
    if not (field := rule.get("conditions")).value:
        return []
    conditions = []
    for item in re.split(r"(?m)^[ \t]*-[ \t]+", rule.written("conditions"))[1:]:
        item = re.sub(r"^\{(.*)\}\s*$", r"\1", item)
        lines = [line.strip() for line in re.split(r"\n|,\s*(?=(?:field|operator|pattern):)", item)]
        entry = Rule(rule.path, "", fields.read("\n".join(lines), rule.path)[0], lines=tuple(lines))
        operator = entry.get("operator").word().lower() or "regex_match"
        conditions.append(Condition(entry.get("field").word().lower(), operator, _pattern(entry)))
    if not conditions:
        raise WaysError(f"line {field.line}: conditions: expected a list, each item starting `- field:`")
    return conditions


def _all_of(conditions: list[Condition], lost: list[str]) -> dict[str, str]:
    """Only a path and the text written to it can be required together."""
    triggers: dict[str, str] = {}
    for condition in conditions:
        try:
            regex = _regex(condition)
            key = _KEYS[condition.field]
            if triggers and (key in triggers or {key, *triggers} != {"files", "content"}):
                raise NoEquivalent(f"{condition} cannot be required as well")
            triggers[key] = regex
        except NoEquivalent as error:
            lost.append(str(error))
    if not triggers:
        raise NoEquivalent("; ".join(lost))
    lost[:] = [f"{reason}, so it fires more widely" for reason in lost]
    return triggers


def _regex(condition: Condition) -> str:
    if condition.field not in _KEYS or condition.operator not in (*_LITERALS, "regex_match"):
        raise NoEquivalent(f"{condition} has no equivalent")
    if not condition.pattern:
        raise NoEquivalent(f"{condition} has an empty pattern")
    literal = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", condition.pattern)
    template = _LITERALS.get(condition.operator)
    regex = template.format(literal) if template else re.sub(r"(?<!\\)\\Z", r"\\z", condition.pattern)
    try:
        compile_regex(regex)
    except WaysError as error:
        raise NoEquivalent(str(error)) from None
    return regex


def _trigger(key: str, regex: str) -> dict[str, str | bool]:
    everything = matches_everything(compile_regex(regex))
    if key == "pattern":
        return {"trigger": "session-start"} if everything else {key: regex, "pattern_strict": True}
    if everything:
        return {"tool_name": "^Bash$"} if key == "commands" else {key: "."}
    if key == "commands" and not re.fullmatch(r"\^[^|]*", regex):
        # hookify searches the whole command, quoted text too; ours has to start at a word.
        return {key: f".*(?:{regex})" if "|" in regex else f".*{regex}"}
    return {key: regex}
