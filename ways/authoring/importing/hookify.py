"""hookify's events and conditions as our triggers. No way fires where its rule would not have."""

import re
from dataclasses import dataclass, field

from ways.authoring.importing import lookaround, patterns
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
_ANYTHING = "(?s:.*)"


@dataclass(frozen=True)
class Condition:
    field: str
    operator: str
    pattern: str

    def __str__(self) -> str:
        return f'{self.field} {self.operator} "{self.pattern[:60]}"'


@dataclass
class Demands:
    """What a rule's conditions ask of an event, as regexes under our keys."""

    required: dict[str, list[str]] = field(default_factory=dict)
    excluded: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def keys(self) -> set[str]:
        return {*self.required, *self.excluded}


def convert(rule: Rule) -> WayDraft:
    if not rule.flag("enabled", True):
        raise NoEquivalent("enabled: false")
    event = rule.choice("event", "all", *_EVENT_FIELDS)
    if event == "stop":
        return _at_stop(rule)
    demands = Demands()
    for condition in _conditions(rule) or [_bare_pattern(rule, event)]:
        _add(demands, condition, event)
    if len(demands.keys) > 1 and demands.keys != {"files", "content"}:
        raise NoEquivalent("its conditions are on fields that no one call has together")
    _limit_tools(demands, rule.get("tool_matcher").word())

    draft = WayDraft({"description": rule.description()}, demands.notes)
    for key, regexes in demands.required.items():
        draft.values |= _trigger(key, lookaround.in_any_order(regexes, _ANYTHING))
        if len(regexes) > 1:
            draft.lost.append(
                f"{key}: does not fire where its {len(regexes)} conditions match the same characters"
            )
    if demands.excluded:
        if "trigger" in draft.values:
            raise NoEquivalent("it fires on every prompt but some, which no way can")
        draft.values["unless"] = _unless(demands.excluded)
    if rule.choice("action", "warn", "warn", "block") == "block":
        _block(draft, demands)
    return draft


def _at_stop(rule: Rule) -> WayDraft:
    """A rule that looks for a command in the transcript asks for that command to be run."""
    draft = WayDraft({"description": rule.description()})
    conditions = _conditions(rule)
    if not conditions:
        split = _regexes(_bare_pattern(rule, "stop"))
        if split.excluded:
            raise NoEquivalent("its pattern has a look-around, which has no equivalent at the end of a turn")
        draft.values["reply"] = _readable(split.required)
    elif [(one.field, one.operator) for one in conditions] == [("transcript", "not_contains")]:
        commands = [patterns.in_regex(one.strip()) for one in conditions[0].pattern.split("|") if one.strip()]
        if not commands:
            raise NoEquivalent(f"{conditions[0]} has an empty pattern")
        draft.values |= {"globs": "**", "at": "stop", "unless": {"commands": commands}}
        draft.lost.append(
            "transcript: it comes after a turn that changed a file, unless such a command then succeeded"
        )
    else:
        raise NoEquivalent(f"{' and '.join(map(str, conditions))} has no equivalent at the end of a turn")
    if rule.choice("action", "warn", "warn", "block") == "block":
        draft.lost.append("block: the agent is sent back once in a turn, and may then stop")
    return draft


def _readable(regex: str) -> str:
    try:
        compile_regex(regex)
    except WaysError as error:
        raise NoEquivalent(str(error)) from None
    return regex


def _bare_pattern(rule: Rule, event: str) -> Condition:
    pattern = _pattern(rule)
    if not pattern:
        raise NoEquivalent("it has neither a pattern nor conditions, so it never fired")
    return Condition(_EVENT_FIELDS[event], "regex_match", pattern)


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


def _add(demands: Demands, condition: Condition, event: str) -> None:
    key = _KEYS.get(condition.field)
    if not key or condition.operator not in (*_LITERALS, "regex_match"):
        raise NoEquivalent(f"{condition} has no equivalent, and without it the way would fire too widely")
    if key not in _EVENT_KEYS.get(event, {key}):
        raise NoEquivalent(f"a {event} event has no field {condition.field}")
    split = _regexes(condition)
    for regex in filter(None, (split.required, *split.excluded)):
        _readable(regex)
    if split.required:
        demands.required.setdefault(key, []).append(split.required)
    for regex in split.excluded:
        demands.excluded.setdefault(key, []).append(regex)
    if not split.exact:
        demands.notes.append(f"{condition} is silent if a text has an exception too, or its parts overlap")


def _regexes(condition: Condition) -> lookaround.Split:
    if not condition.pattern:
        raise NoEquivalent(f"{condition} has an empty pattern")
    if condition.operator == "regex_match":
        return lookaround.split(re.sub(r"(?<!\\)\\Z", r"\\z", condition.pattern))
    # Of hookify's operators, only regex_match ignores case.
    regex = _LITERALS[condition.operator].format(f"(?-i:{patterns.in_regex(condition.pattern)})")
    if condition.operator == "not_contains":
        return lookaround.Split(excluded=[regex])
    return lookaround.Split(regex)


def _limit_tools(demands: Demands, matcher: str) -> None:
    """Keeps the way to the tools that the rule saw, and gives a rule of exceptions alone its trigger."""
    keys = demands.keys
    if not demands.required:
        demands.required[min(keys)] = ["."]
    writes = keys <= {"files", "content"}
    tools = set(_WRITING_TOOLS)
    if "content" in demands.excluded and "content" not in demands.required:
        tools.remove("Bash")  # what a shell command writes is often unknown, which is not to lack the text
    if matcher not in ("", "*"):
        named = set(matcher.split("|"))
        seen = {"commands": {"Bash"}, "urls": {"WebFetch"}, "pattern": set()}.get(
            min(keys), {"Edit", "Write"}
        )
        if not named & seen:
            raise NoEquivalent(f"tool_matcher: {matcher[:60]} has no equivalent with these conditions")
        tools &= named
    if writes and tools != _WRITING_TOOLS:
        demands.excluded["tool_name"] = ["^({})$".format("|".join(sorted(_WRITING_TOOLS - tools)))]


def _trigger(key: str, regex: str) -> dict[str, str | bool]:
    everything = matches_everything(compile_regex(regex))
    if key == "pattern":
        return {"trigger": "session-start"} if everything else {key: regex, "pattern_strict": True}
    if everything:
        return {"tool_name": "^Bash$"} if key == "commands" else {key: "."}
    if key == "commands":
        return {key: _anywhere(regex, ".*")}
    return {key: regex}


def _anywhere(regex: str, lead: str) -> str:
    """hookify searches the whole command, quoted text too; ours has to start at a word."""
    if re.fullmatch(r"\^[^|]*", regex):
        return regex
    if "|" in regex:
        return f"{lead}(?:{regex})"
    return lead + regex


def _unless(excluded: dict[str, list[str]]) -> dict[str, list[str] | bool]:
    if {"files", "content"} <= excluded.keys():
        raise NoEquivalent("it has exceptions for both paths and text, and unless: would need both to hit")
    nested: dict[str, list[str] | bool] = dict(excluded)
    if "commands" in excluded:
        nested["commands"] = [_anywhere(regex, _ANYTHING) for regex in excluded["commands"]]
    if "pattern" in excluded:
        nested["pattern_strict"] = True
    return nested


def _block(draft: WayDraft, demands: Demands) -> None:
    if "pattern" in demands.keys:
        draft.lost.append("block: a prompt cannot be held, so it only advises now")
    else:
        draft.hold_for_the_person()
