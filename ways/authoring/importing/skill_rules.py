"""skill-rules.json: each entry becomes a way that points Claude to its skill."""

import json
from pathlib import Path
from typing import Any

from ways.authoring.importing import patterns
from ways.authoring.importing.rule import NoEquivalent, Rule, one_line
from ways.base import files
from ways.base.errors import WaysError


def entries(path: Path) -> dict[str, object]:
    """By the name of the skill. Some files leave out the `skills` level."""
    try:
        document = json.loads(files.read_text(path))
    except (ValueError, RecursionError) as error:
        raise WaysError(f"this is not JSON ({error}); mend it and import again") from None
    if isinstance(document, dict) and "skills" not in document:
        document = {"skills": {name: entry for name, entry in document.items() if _has_triggers(entry)}}
    skills = _mapping(document, "skills")
    if not skills:
        raise NoEquivalent("it lists no skills")
    return skills


def _has_triggers(entry: object) -> bool:
    return isinstance(entry, dict) and bool(entry.keys() & {"promptTriggers", "fileTriggers"})


def convert(rule: Rule, entry: Any) -> None:
    rule.body = f"Use the `{one_line(rule.name)}` skill for this work."
    _on_prompts(_mapping(entry, "promptTriggers"), rule)
    _on_files(_mapping(entry, "fileTriggers"), rule)
    if not any(rule.values.values()):
        raise NoEquivalent("; ".join(rule.notes) or "it has no triggers")
    rule.values = {"description": one_line(" ".join(_texts(entry, "description"))), **rule.values}
    skips = _mapping(entry, "skipConditions")
    enforcement = one_line(str(entry.get("enforcement") or "suggest")).lower()
    if enforcement == "block":
        for message in _texts(entry, "blockMessage"):
            rule.body += "\n\n" + message.replace("{file_path}", "the file being edited")
        rule.block(once=bool(skips.get("sessionSkillUsed")))
    elif enforcement not in ("suggest", "warn"):
        rule.notes.append(f'enforcement: "{enforcement[:40]}" is not block, suggest or warn; it only advises')
    if markers := _texts(skips, "fileMarkers"):
        rule.values["unless"] = {"content": [patterns.in_regex(marker) for marker in markers]}
        rule.notes.append("fileMarkers: seen only in the text being written")
    if skips.get("envOverride"):
        rule.notes.append("envOverride: use `ways disable` instead")
    if rule.subfolder:
        rule.confine()


def _on_prompts(triggers: dict[str, Any], rule: Rule) -> None:
    regexes = patterns.usable_regexes("intentPatterns", _texts(triggers, "intentPatterns"), rule.notes)
    if "." in regexes:
        rule.values["trigger"] = "session-start"
        return
    if keywords := patterns.keywords(_texts(triggers, "keywords"), whole=False):
        regexes.insert(0, keywords)
    rule.values |= {"pattern": regexes, "pattern_strict": bool(regexes)}


def _on_files(triggers: dict[str, Any], rule: Rule) -> None:
    paths = patterns.usable_globs("pathPatterns", _texts(triggers, "pathPatterns"), rule.notes)
    written = _texts(triggers, "contentPatterns")
    content = patterns.usable_regexes("contentPatterns", written, rule.notes)
    if (written and not content) or (triggers.get("pathPatterns") and not paths):
        rule.notes.append("fileTriggers: dropped, since what is left of them would fire too widely")
        return
    if not paths and not content:
        return
    exclusions = patterns.usable_globs("pathExclusions", _texts(triggers, "pathExclusions"), rule.notes)
    if exclusions:
        paths = [*(paths or ["**"]), *(f"!{glob}" for glob in exclusions)]
    rule.values |= {"globs": [patterns.anchored(rule.tool, glob) for glob in paths], "content": content}
    if content:
        rule.notes.append("contentPatterns: tried on the text being written, not on the whole file")
    if triggers.get("createOnly"):
        rule.notes.append("createOnly: it fires on existing files too")


def _mapping(parent: object, key: str) -> dict[str, Any]:
    if not isinstance(parent, dict):
        raise WaysError(f'expected an object that can hold "{key}"')
    value = parent.get(key) or {}
    if not isinstance(value, dict):
        raise WaysError(f"{key}: expected an object")
    return value


def _texts(parent: dict[str, Any], key: str) -> list[str]:
    value = parent.get(key) or []
    if isinstance(value, str):
        return [value]
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise WaysError(f"{key}: expected text, or a list of texts")
    return [item for item in value if item]
