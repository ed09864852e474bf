"""YAML to plain data that keeps its line numbers and the author's spelling.

YAML 1.1 reads `0755`, `no`, `12:30` and `on` as other things than they look, and refuses an unquoted
placeholder. Here a scalar is text unless it is plainly a number, true, false or null.
"""

import re
from collections.abc import Iterable
from typing import Any

from ways.base import files
from ways.base.errors import WaysError
from ways.steps import memo, values
from ways.steps.model import Invalid

_BRACKETS, _STAND_INS = "{}[]", "\ufdf0\ufdf1\ufdf2\ufdf3"
_HIDE, _RESTORE = str.maketrans(_BRACKETS, _STAND_INS), str.maketrans(_STAND_INS, _BRACKETS)
_PLACEHOLDER = r"\$\{[\w.-]{1,200}\}|\{\{ ?\w[\w .|\[\]-]{0,200}\}\}"
_WORDS = {"true": True, "false": False, "null": None, "": None}


class Keys(dict[str, Any]):
    """A mapping, and the line on which it starts."""

    def __init__(self, line: int, items: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(items)
        self.line = line


class Items(list[Any]):
    """A list, and the line of each item."""

    lines: list[int]


def load(text: str) -> Any:
    return _data(memo.parsed(text, _tree))


def _tree(text: str) -> list[Any]:
    """Each node as [kind, line, content], where the kind is "plain", "quoted", "list" or "map"."""
    import yaml

    from ways.base import yamltext

    hide, size = not any(letter in text for letter in _STAND_INS), 0

    def branch(node: Any) -> list[Any]:
        nonlocal size
        line = node.start_mark.line + 1
        if isinstance(node, yaml.ScalarNode):
            if (size := size + len(node.value)) > files.TEXT_LIMIT:
                raise Invalid("over 1 MB of text once its aliases are written out; shorten it", line)
            return ["quoted" if node.style else "plain", line, node.value.translate(_RESTORE if hide else {})]
        if isinstance(node, yaml.SequenceNode):
            return ["list", line, list(map(branch, node.value))]
        return ["map", line, [list(map(branch, pair)) for pair in node.value]]

    if hide:
        text = re.sub(_PLACEHOLDER, lambda found: found[0].translate(_HIDE), text)
    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        yamltext.check_size(text, loader)
        root = yaml.compose(text, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = " ".join(filter(None, (error.context, error.problem)))
        raise Invalid(f"not valid YAML: {problem}; {_advice(text, line)}", line) from None
    except (yamltext.Error, ValueError) as error:
        raise Invalid(f"not valid YAML: {' '.join(str(error).split())}") from None
    return branch(root) if root else ["plain", 1, ""]


def _advice(text: str, line: int) -> str:
    """The causes that an editor does not show, or that pasting brings."""
    nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line])
    causes = {
        "\t": "indent with spaces, not tabs",
        "\xa0": "retype its no-break space",
        "```": "remove the ``` lines",
    }
    return next(
        (advice for sign, advice in causes.items() if sign in nearby), "check its indentation and quotes"
    )


def _data(node: list[Any], under: str = "") -> Any:
    kind, line, content = node
    if isinstance(content, str):
        if "\ufffd" in content:
            raise Invalid("not UTF-8 text; save the file as UTF-8", line)
        return content if kind == "quoted" else _plain(content, under)
    if kind == "list":
        items = Items(map(_data, content))
        items.lines = [item[1] for item in content]
        return items
    found, merged = Keys(line), {}
    for (_, at, name), item in content:
        if not isinstance(name, str):
            raise Invalid("a value that starts with {{ needs quotes around it", at)
        if name in found:
            raise Invalid(f'the key "{name}" is written twice; remove one', at)
        if isinstance(value := _data(item, name), dict) and name == "<<":
            merged = value
        else:
            found[name] = value
    found.update({name: value for name, value in merged.items() if name not in found})
    return found


def _plain(word: str, under: str) -> Any:
    """In a list, which may be a command, `True` stays text; `~` is the home folder, except as a default."""
    if (spelling := word.lower() if under else word) in _WORDS or (word, under) == ("~", "default"):
        return _WORDS.get(spelling)
    if found := re.fullmatch(r"(?!-0$)-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?", word):
        return values.number(word) if found[1] else int(word)
    return word


def mapping(value: Any, what: str, allowed: Iterable[str] | None = None) -> dict[str, Any]:
    """A mapping with no key but those allowed. Nothing at all counts as an empty one."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise WaysError(f"{what} must be `key: value` lines, not {values.shown(value)}")
    if allowed is not None:
        for key in value:
            if key not in allowed:
                raise Invalid(f"{what}: {values.unknown('key', key, allowed)}", line_of(value))
    return value


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def line_of(value: Any) -> int:
    return value.line if isinstance(value, Keys) else 0


def one_of(keys: dict[str, Any], *spellings: str, default: Any = None) -> Any:
    """The value of a key that has several spellings."""
    used = [key for key in spellings if keys.get(key) is not None]
    if len(used) > 1:
        raise Invalid(f"{' and '.join(used)} mean the same; keep one", line_of(keys))
    return keys[used[0]] if used else default


def choice(value: Any, what: str, *options: str) -> str:
    if (word := values.text(value).strip().lower()) not in options:
        raise WaysError(f"{what}: {values.shown(value)} is not one of {', '.join(options)}")
    return word
