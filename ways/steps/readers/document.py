"""YAML to plain data that keeps its line numbers and the author's spelling.

YAML 1.1 reads `0755`, `no`, `12:30` and `on` as other things than they look, and refuses an unquoted
placeholder. Here a scalar is text unless it is plainly a number, true, false or null.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeVar

import yaml

from ways.base import files, yamltext
from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.model import Invalid

_BRACKETS, _STAND_INS = "{}[]", "\ufdd0\ufdd1\ufdd2\ufdd3"  # Unicode keeps these out of any text
_HIDE, _RESTORE = str.maketrans(_BRACKETS, _STAND_INS), str.maketrans(_STAND_INS, _BRACKETS)
_PLACEHOLDER = r"\$\{[\w.-]{1,200}\}|\{\{ ?\w[\w .|\[\]-]{0,200}\}\}"
_WORDS = {"true": True, "false": False, "null": None, "": None}
_ADVICE = {  # by the sign of a cause that an editor does not show, or that pasting brings
    "\t": "indent with spaces, not tabs",
    "\xa0": "retype its no-break space",
    "```": "remove the ``` lines",
    "": "check its indentation and quotes",
}

_Option = TypeVar("_Option", bound=str)


class YamlMapping(dict[str, Any]):
    """A mapping, and the line on which it starts."""

    def __init__(self, line: int, items: Iterable[tuple[str, Any]] = ()) -> None:
        super().__init__(items)
        self.line = line


class YamlList(list[Any]):
    """A list, and the line of each item."""

    lines: list[int]


def load(text: str) -> Any:
    text = re.sub(_PLACEHOLDER, lambda found: found[0].translate(_HIDE), text)
    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        yamltext.check_size(text, loader)
        root = yaml.compose(text, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = " ".join(filter(None, (error.context, error.problem)))
        nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line])
        advice = next(words for sign, words in _ADVICE.items() if sign in nearby)
        raise Invalid(f"not valid YAML: {problem}; {advice}", line) from None
    except (yamltext.Error, ValueError) as error:
        raise Invalid(f"not valid YAML: {' '.join(str(error).split())}") from None
    if root and _size(root) > files.TEXT_LIMIT:
        raise WaysError("over 1 MB of text once its aliases are written out; shorten it")
    return _data(root) if root else None


def _size(node: yaml.Node, depth: int = 0) -> int:
    """Of its text, with aliases written out."""
    if isinstance(node, yaml.ScalarNode):
        return len(node.value)
    if depth > yamltext.MAX_DEPTH:
        raise WaysError(f"its aliases are nested more than {yamltext.MAX_DEPTH} deep; flatten them")
    children = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
    return sum(_size(child, depth + 1) for child in children)


def _data(node: yaml.Node, under: str = "") -> Any:
    if isinstance(node, yaml.SequenceNode):
        items = YamlList(map(_data, node.value))
        items.lines = list(map(_line, node.value))
        return items
    if not isinstance(node, yaml.ScalarNode):
        return _mapping(node)
    text = node.value.translate(_RESTORE)
    if "\ufffd" in text:
        raise Invalid("not UTF-8 text; save the file as UTF-8", _line(node))
    return text if node.style else _plain(text, under)


def _mapping(node: yaml.Node) -> YamlMapping:
    found = YamlMapping(_line(node))
    for key, item in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise Invalid("a value that starts with {{ needs quotes around it", _line(key))
        name = key.value.translate(_RESTORE)
        if name in found:
            raise Invalid(f'the key "{name}" is written twice; remove one', _line(key))
        found[name] = _data(item, name)
    if isinstance(found.get("<<"), dict):
        for name, value in found.pop("<<").items():
            found.setdefault(name, value)
    return found


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _plain(word: str, under: str) -> Any:
    """In a list, which may be a command, `True` stays text; `~` is the home folder, except as a default."""
    spelling = word.lower() if under else word
    if spelling in _WORDS or (word, under) == ("~", "default"):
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
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def line_of(value: Any) -> int:
    return value.line if isinstance(value, YamlMapping) else 0


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """An error inside is at this line, unless it knows its own."""
    try:
        yield
    except WaysError as error:
        raise Invalid(str(error), getattr(error, "line", 0) or line) from None


def one_of(keys: dict[str, Any], *spellings: str, default: Any = None) -> Any:
    """The value of a key that has several spellings."""
    used = [key for key in spellings if keys.get(key) is not None]
    if len(used) > 1:
        raise Invalid(f"{' and '.join(used)} mean the same; keep one", line_of(keys))
    return keys[used[0]] if used else default


def choice(value: Any, what: str, *options: _Option) -> _Option:
    word = values.text(value).strip().lower()
    for option in options:
        if option == word:
            return option
    raise WaysError(f"{what}: {values.shown(value)} is not one of {', '.join(options)}")
