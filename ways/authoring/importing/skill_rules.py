"""skill-rules.json: each entry becomes a way that points Claude to its skill."""

import json
from pathlib import Path
from typing import Any

from ways.authoring.importing import patterns
from ways.authoring.importing.rule import NoEquivalent, WayDraft, one_line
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


def convert(name: str, entry: Any, subfolder: str) -> WayDraft:
    draft = WayDraft(body=f"Use the `{one_line(name)}` skill for this work.")
    _on_prompts(_mapping(entry, "promptTriggers"), draft)
    _on_files(_mapping(entry, "fileTriggers"), draft)
    if not any(draft.values.values()):
        raise NoEquivalent("; ".join(draft.lost) or "it has no triggers")
    draft.values = {"description": one_line(" ".join(_texts(entry, "description"))), **draft.values}
    enforcement = one_line(str(entry.get("enforcement") or "suggest")).lower()
    if enforcement == "block":
        _block(entry, draft)
    elif enforcement not in ("suggest", "warn"):
        draft.lost.append(f'enforcement: "{enforcement[:40]}" is not block, suggest or warn; it only advises')
    skips = _mapping(entry, "skipConditions")
    if markers := _texts(skips, "fileMarkers"):
        draft.values["unless"] = {"content": [patterns.in_regex(marker) for marker in markers]}
        draft.lost.append("fileMarkers: seen only in the text being written")
    if skips.get("envOverride"):
        draft.lost.append("envOverride: use `ways disable` instead")
    if subfolder:
        draft.confine(subfolder)
    return draft


def _on_prompts(triggers: dict[str, Any], draft: WayDraft) -> None:
    regexes = patterns.usable_regexes("intentPatterns", _texts(triggers, "intentPatterns"), draft.lost)
    if "." in regexes:
        draft.values["trigger"] = "session-start"
        return
    if keywords := patterns.keywords(_texts(triggers, "keywords"), whole=False):
        regexes.insert(0, keywords)
    draft.values |= {"pattern": regexes, "pattern_strict": bool(regexes)}


def _on_files(triggers: dict[str, Any], draft: WayDraft) -> None:
    paths = patterns.usable_globs("pathPatterns", _texts(triggers, "pathPatterns"), draft.lost)
    written = _texts(triggers, "contentPatterns")
    content = patterns.usable_regexes("contentPatterns", written, draft.lost)
    if (written and not content) or (triggers.get("pathPatterns") and not paths):
        draft.lost.append("fileTriggers: dropped, since what is left of them would fire too widely")
        return
    if not paths and not content:
        return
    exclusions = patterns.usable_globs("pathExclusions", _texts(triggers, "pathExclusions"), draft.lost)
    if exclusions:
        paths = [*(paths or ["**"]), *(f"!{glob}" for glob in exclusions)]
    draft.values |= {"globs": [patterns.from_the_top(glob) for glob in paths], "content": content}
    if content:
        draft.lost.append("contentPatterns: tried on the text being written, not on the whole file")
    if triggers.get("createOnly"):
        draft.lost.append("createOnly: it fires on existing files too")


def _block(entry: dict[str, Any], draft: WayDraft) -> None:
    for message in _texts(entry, "blockMessage"):
        draft.body += "\n\n" + message.replace("{file_path}", "the file being edited")
    if not draft.values.get("globs") and not draft.values.get("content"):
        draft.lost.append("block: a prompt cannot be held, so it only advises now")
        return
    if _mapping(entry, "skipConditions").get("sessionSkillUsed"):
        draft.values["hold"] = True
        draft.lost.append("block: an edit is refused only once, and its retry goes ahead")
    else:
        draft.hold_for_the_person()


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
