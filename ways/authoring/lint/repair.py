"""The safe repairs. Each edits one line, and is offered only if the way then reads as it should."""

import re
from pathlib import Path

from ways.authoring.lint.triggers import is_glob
from ways.base import files
from ways.base.problem import Edit
from ways.catalog import parse
from ways.catalog.regex import is_glob_only, meant_by
from ways.catalog.way import Way


def apply(path: Path, edit: Edit) -> bool:
    """Whether the file changed."""
    with files.locked(path):
        data = path.read_bytes()
        repaired = _edited(data, edit)
        if repaired != data:
            files.write(path, repaired)
    return repaired != data


def _edited(data: bytes, edit: Edit) -> bytes:
    """On bytes, so that line ends, a BOM and every other line stay as they were."""
    number, old, new = edit
    lines = data.splitlines(keepends=True)
    if number <= len(lines):
        line = lines[number - 1]
        ending = line[len(line.rstrip(b"\r\n")) :]
        lines[number - 1] = line.replace(old.encode(), new.encode().replace(b"\n", ending), 1)
    return b"".join(lines)


def _after(way: Way, edit: Edit) -> Way:
    text = _edited(files.read_text(way.path).encode(), edit).decode()
    return parse.parse(text, parse.Source(way.id, way.layer, way.path)) or way


def _line(way: Way, number: int) -> str:
    return files.read_text(way.path).split("\n")[number - 1]


def renaming(way: Way, key: str, new: str) -> Edit | None:
    """Gives a key another name, if the way has no such key and the value suits it."""
    taken = {parse.SPELLINGS.get(name, name.replace("-", "_")) for name in way.fields}
    if parse.SPELLINGS.get(new, new) in taken:
        return None
    number = way.fields[key].line
    line = _line(way, number)
    edit = number, line, re.sub(re.escape(key), new, line, count=1, flags=re.IGNORECASE)
    after = _after(way, edit)
    return edit if len(after.problems) <= len(way.problems) or _plain_globs(after, new) else None


def _plain_globs(way: Way, key: str) -> list[str]:
    """Those that keep a key from firing, if all have a regex. A key that fires as it is stays as it is."""
    field = way.fields.get(key)
    is_off = key in ("files", "reads") and key not in way.triggers.regexes
    if not is_off or not field or isinstance(field.value, dict):
        return []
    globs = list(filter(is_glob, field.texts()))
    return globs if all(map(meant_by, globs)) else []


def as_regex(way: Way, key: str) -> Edit | None:
    """Gives one glob the regex that it meant."""
    globs = _plain_globs(way, key)
    if not globs:
        return None
    field = way.fields[key]
    glob = min(globs, key=is_glob_only)  # the last invalid one keeps the key off until all are mended
    wanted = list(field.texts())
    wanted[wanted.index(glob)] = meant_by(glob)
    for number in range(field.line, field.last_line + 1):
        line = _line(way, number)
        for found in re.finditer(rf"(['\"]?){re.escape(glob)}\1", line):
            edit = number, line, f"{line[: found.start()]}'{meant_by(glob)}'{line[found.end() :]}"
            repaired = _after(way, edit).fields.get(key)
            if repaired and list(repaired.texts()) == wanted:
                return edit
    return None


def requiring(way: Way, rules: list[str]) -> Edit | None:
    """Adds rules to `requires:`, in the style in which that is written."""
    if not way.fields:
        return None
    edit = _addition(way, rules)
    after = _after(way, edit)
    has_all = sorted(after.scripts.requires) == sorted([*way.scripts.requires, *rules])
    has_same_keys = after.fields.keys() == {*way.fields, "requires"}
    return edit if has_all and has_same_keys and len(after.problems) == len(way.problems) else None


def _addition(way: Way, rules: list[str]) -> Edit:
    quoted = ", ".join(f'"{rule}"' for rule in rules)
    field = way.fields.get("requires") or way.fields.get("macro") or next(iter(way.fields.values()))
    head = re.split(r"\s+#", _line(way, field.line))[0].rstrip()
    if "requires" not in way.fields:
        return field.line, "", f"{head.removesuffix(head.lstrip())}requires: [{quoted}]\n"
    if head.endswith("]"):
        start = head[:-1].rstrip().removesuffix(",")
        comma = ", " if way.scripts.requires else ""
        return field.line, head, f"{start}{comma}{quoted}]"
    if not head.endswith((":", "[")):
        end = head[-1] if head[-1] in "\"'" else ""
        return field.line, head, f"{head.removesuffix(end)}, {', '.join(rules)}{end}"
    if not way.scripts.requires:
        return field.line, head, f"{head} [{quoted}]"
    lead = re.findall(r"^\s*(?:- +)?", _line(way, field.line + 1))[0]
    comma = "" if "-" in lead else ","
    return field.line + 1, "", "".join(f'{lead}"{rule}"{comma}\n' for rule in rules)
