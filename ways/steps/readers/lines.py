"""One-line steps (`.file`, `.agent`, plain text), rewritten as native ones before any value is known."""

import re
from typing import Any

from ways.base.errors import WaysError
from ways.steps import template

MAX_SOURCES = 100
_WORD = re.compile(r"""`[^`]*`|"[^"]*"|'[^']*'|\S+""")
_SETTINGS = ("agent", "role", "model")
_LAST_REPLY = "last reply"


def rewrite(written: str, line: int, settings: dict[str, str]) -> list[dict[str, Any]]:
    """`settings` carries what one line chooses to the lines after it."""
    masked, table = template.masked(written.strip())
    found = re.fullmatch(r"\.([A-Za-z][\w-]*)(?:\s+(.*))?", masked, re.DOTALL)
    if not found:
        return [_ask(written, line, settings)]
    command, rest = found[1], found[2] or ""
    words, text = _words(rest)
    words, text = [word.translate(table) for word in words], text.translate(table)
    if command == "file":
        return _file(words, text, line, settings)
    if command == "role" and words:
        after_name = "".join(rest.split(None, 1)[1:])
        if ask := text or after_name.translate(table):
            return [_ask(ask, line, settings) | {"role": _unquoted(words[0])}]
    if command in _SETTINGS and words:
        if words[1:] or text:
            raise WaysError(f".{command} takes one name; put anything else in the text of the next step")
        name = _unquoted(words[0])
        settings[command] = re.sub(r"^(claude|anthropic):", "", name) if command == "model" else name
        return []
    if command == "macro" and words:
        return [{"use": words[0], "with": [*map(_unquoted, words[1:]), *filter(None, [text])]}]
    if command == "exit" and not words:
        return [{"end": "success"}]
    if command == "exit" and words[0] in _SETTINGS:
        settings.pop(words[0], None)
        return []
    if command == "info":
        chosen = (f"{key}: {settings.get(key, 'default')}" for key in _SETTINGS)
        return [{"emit": "\n".join([*chosen, "workspace: {{workspace}}"])}]
    raise WaysError(
        f'"{written.strip()[:40]}" is not supported; use .file SOURCES -- TEXT, .agent NAME, .role NAME, '
        ".model NAME, .macro NAME ARGS, .info, .exit, or plain text"
    )


def _words(rest: str) -> tuple[list[str], str]:
    """The words before `--`, with their quotes, and the text after it."""
    words: list[str] = []
    for found in _WORD.finditer(rest):
        if found[0] == "--":
            return words, rest[found.end() :].strip()
        words.append(found[0])
    return words, ""


def _unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "\"'`" else word


def _fresh_id(kind: str, line: int, settings: dict[str, str]) -> str:
    settings["count"] = str(int(settings.get("count", "0")) + 1)
    return f"{kind}-{line}-{settings['count']}"


def _ask(text: str, line: int, settings: dict[str, str]) -> dict[str, Any]:
    settings[_LAST_REPLY] = _fresh_id("reply", line, settings)
    chosen = {key: settings[key] for key in _SETTINGS if key in settings}
    return {"id": settings[_LAST_REPLY], "agent": "default", "input": text, **chosen}


def _file(sources: list[str], text: str, line: int, settings: dict[str, str]) -> list[dict[str, Any]]:
    if not sources:
        raise WaysError(".file needs a path, an address or a `command`, then -- and the text to send")
    if len(sources) > MAX_SOURCES:
        raise WaysError(f".file takes up to {MAX_SOURCES} sources; name a folder or a glob instead")
    steps, sections = [], [text] if text else []
    for word in sources:
        source = _unquoted(word)
        if word == "%%":
            earlier = settings.get(_LAST_REPLY)
            sections.append(f"{{{{result.{earlier}}}}}" if earlier else "(This is about your last reply.)")
        elif re.match(r"https?://", source):
            sections.append(f"Fetch and read {source}")
        else:
            name = _fresh_id("source", line, settings)
            action, params = "read_files", {"path": source}
            section = f"{{{{result.{name}}}}}"
            if word.startswith("`"):
                action, params = "run_command", {"command": source}
                section = f"--- output of {source} ---\n{section}"
            steps.append({"id": name, "action": action, "params": params})
            sections.append(section)
    return [*steps, _ask("\n\n".join(sections), line, settings)]
