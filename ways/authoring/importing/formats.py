"""When each tool applies a rule, as our triggers."""

import re
from collections.abc import Callable
from itertools import chain
from textwrap import shorten

from ways.authoring.importing import hookify, vocabulary
from ways.authoring.importing.rule import Rule, WayDraft
from ways.authoring.lint.triggers import is_regex
from ways.base.errors import WaysError
from ways.catalog.regex import compile_globs, split_globs

_ALWAYS_ON = (".cursorrules", ".windsurfrules", "copilot-instructions.md")
_REFERENCES = {
    "#[[file:...]] is not expanded": r"#\[\[file:",
    "@file is not expanded": r"(?m)^@[\w./-]+\.[a-z]{1,4}$|\]\(mdc:",
    "relative links now start from the way's folder": r"\]\(\.\.?/",
}


def _cursor(rule: Rule) -> WayDraft:
    return _draft(rule, always=rule.flag("alwaysApply", False), globs_key="globs", by_meaning=True)


def _copilot(rule: Rule) -> WayDraft:
    draft = _draft(rule, globs_key="applyTo", by_meaning=True)
    globs = draft.values.get("globs")
    if globs and isinstance(globs, list):
        draft.values["globs"] = [_from_the_top(glob) for glob in globs]
    return draft


def _from_the_top(glob: str) -> str:
    """Copilot's `*.py` means the top folder, where ours means any."""
    path = glob.removeprefix("!")
    if "/" in path.rstrip("/") or path.startswith("**") or path == "*":
        return glob
    return f"{glob.removesuffix(path)}/{path}"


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


def _claude(rule: Rule) -> WayDraft:
    key = "paths" if "paths" in rule.fields else "globs"
    return _draft(rule, always=not rule.get(key).value, globs_key=key)


# Each tool's converter, and the keys that it accounts for.
_FORMATS: dict[str, tuple[Callable[[Rule], WayDraft], str]] = {
    "cursor": (_cursor, "alwaysapply globs"),
    "copilot": (_copilot, "applyto"),
    "kiro": (_kiro, "inclusion filematchpattern"),
    "windsurf": (_windsurf, "trigger globs"),
    "claude": (_claude, "paths globs"),
    "hookify": (hookify.convert, "enabled event action pattern conditions tool_matcher"),
}


def convert(tool: str, rule: Rule, subfolder: str = "") -> WayDraft:
    """`subfolder` is the part of the project that the rule belongs to, if not all of it."""
    converter, keys = _FORMATS[tool]
    draft = _draft(rule, always=True) if rule.path.name.lower() in _ALWAYS_ON else converter(rule)
    if subfolder:
        _confine(draft, subfolder)
    known = {*keys.split(), "description", "name"}
    dropped = [key for key, field in rule.fields.items() if field.value and key not in known]
    if dropped:
        draft.lost.append(f"dropped keys: {shorten(', '.join(dropped), 100)}")
    draft.lost += [f"line {problem.line} is dropped ({problem.message})" for problem in rule.problems[:20]]
    draft.lost += [note for note, regex in _REFERENCES.items() if re.search(regex, rule.body)]
    return draft


def _draft(rule: Rule, *, always: bool = False, globs_key: str = "", by_meaning: bool = False) -> WayDraft:
    draft = WayDraft()
    description = rule.description()
    globs = _globs(rule, globs_key, draft.lost)
    words = ""
    if by_meaning and description and not always and not globs:
        words = vocabulary.derive(description, rule.body)
    if always or globs or words:
        trigger = "session-start" if always else ""
        draft.values = {"description": description, "vocabulary": words, "trigger": trigger, "globs": globs}
    else:
        # Without a trigger, a description would read as a failed attempt to match by meaning.
        draft.values = {"summary": description}
        draft.lost.append("nothing applies it automatically; add a trigger, or use `ways show way`")
    return draft


def _globs(rule: Rule, key: str, lost: list[str]) -> list[str]:
    globs = []
    texts = [rule.written(key)] if isinstance(rule.get(key).value, dict) else rule.get(key).texts()
    for glob in chain.from_iterable(map(_separate, texts)):
        try:
            if is_regex(glob):
                raise WaysError(f'"{glob[:80]}" is a regex, not a glob')
            compile_globs((glob,))
            globs.append(glob)
        except WaysError as error:
            lost.append(f"{key}: {error}")
    if globs and all(glob.startswith("!") for glob in globs):
        globs.insert(0, "**")
    return list(dict.fromkeys(globs))


def _separate(text: str) -> list[str]:
    """Globs however they are listed, with `@(a|b)` and `{a, b}` as `{a,b}`."""
    text = re.sub(r"@?\(([\w.-]+(?:\|[\w.-]+)+)\)", lambda found: f"{{{found[1].replace('|', ',')}}}", text)
    text = re.sub(r"\{[^{}]*\}", lambda found: ",".join(map(str.strip, found[0].split(","))), text)
    globs = []
    for line in text.split("\n"):
        for item in split_globs(line.partition(" #")[0]):
            parts = [part.strip("\"'") for part in item.split()]
            globs += parts if all("*" in part for part in parts) else [item]
    return globs


def _confine(draft: WayDraft, subfolder: str) -> None:
    """A rule folder deep in a monorepo governs only the files beside and below it."""
    prefix = re.sub(r"[*?\[\]{}!#\\]", r"\\\g<0>", subfolder).replace(",", "?")
    globs = draft.values.get("globs")
    if draft.values.get("trigger"):
        draft.values |= {"trigger": "", "globs": [f"{prefix}/**"]}
    elif globs and isinstance(globs, list):
        draft.values["globs"] = [_under(prefix, glob) for glob in globs]
    elif draft.values:
        draft.lost.append(f"it is no longer limited to {subfolder}/")


def _under(prefix: str, glob: str) -> str:
    negation = "!" if glob.startswith("!") else ""
    glob = glob.removeprefix("!")
    path = glob.removeprefix("./").removeprefix("/")
    if path.startswith(f"{prefix}/"):
        return negation + path
    is_at_any_depth = "/" not in glob.rstrip("/") and glob != "**"
    if is_at_any_depth:
        path = f"**/{path}"
    return f"{negation}{prefix}/{path}"
