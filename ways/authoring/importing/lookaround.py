"""A Python regex with look-around, as one without it and the regexes that rule a match out."""

import re
from dataclasses import dataclass, field
from itertools import permutations

from ways.authoring.importing.rule import NoEquivalent

MAX_TOGETHER = 4  # regexes that must all match; each order in which they can occur is spelt out

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?<?[=!]|.", re.DOTALL)
_OPENERS = ("(?=", "(?!", "(?<=", "(?<!")
_FLAGS = re.compile(r"(?:\(\?[ims]+\))*")
_AT_THE_START = ("", "^", r"\A")


@dataclass
class Split:
    required: str = ""  # this must match
    excluded: list[str] = field(default_factory=list)  # and none of these
    exact: bool = True  # if not, it misses some texts that the original matches


def split(pattern: str) -> Split:
    """The result never matches a text that `pattern` does not."""
    if not _looks_around(pattern):
        return Split(pattern)
    bare = _FLAGS.sub("", pattern, count=1)
    flags = pattern.removesuffix(bare)
    branches = [_split_branch(parts) for parts in _branches(bare)]
    required = "|".join(branch.required for branch in branches)
    excluded = [flags + regex for branch in branches for regex in branch.excluded]
    exact = all(branch.exact for branch in branches) and (len(branches) == 1 or not excluded)
    return Split(flags + required, excluded, exact)


def in_any_order(regexes: list[str], gap: str) -> str:
    if len(regexes) == 1:
        return regexes[0]
    if len(regexes) > MAX_TOGETHER:
        raise NoEquivalent(f"it requires more than {MAX_TOGETHER} things of one field")
    groups = [f"(?:{regex})" for regex in regexes]
    return "|".join(gap.join(order) for order in permutations(groups))


def _looks_around(pattern: str) -> bool:
    return any(token in _OPENERS for token in _TOKEN.findall(pattern))


def _branches(pattern: str) -> list[list[str]]:
    """Each alternative, as its characters, classes and outermost groups."""
    branches: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(pattern):
        if depth:
            branches[-1][-1] += token
        elif token == "|":
            branches.append([])
        else:
            branches[-1].append(token)
        depth += token.startswith("(") - (token == ")")
    if depth:
        raise NoEquivalent(f'"{pattern[:60]}" has unbalanced brackets')
    return branches


def _split_branch(parts: list[str]) -> Split:
    result = Split()
    before = ""
    ahead: list[str] = []  # what must come somewhere later on the line
    for at, part in enumerate(parts):
        opener = next(filter(part.startswith, _OPENERS), "")
        inner = part.removeprefix(opener).removesuffix(")")
        after = "".join(later for later in parts[at + 1 :] if not later.startswith(_OPENERS))
        if _looks_around(inner) or (opener and after.startswith(("*", "+", "?", "{"))):
            raise NoEquivalent(f'"{part[:60]}" has look-around that is nested or repeated')
        if not opener:
            before += part
        elif opener == "(?!":
            result.excluded.append(f"{before}(?:{inner})")
            result.exact &= before in ("^", r"\A")
        elif opener == "(?=" and before in _AT_THE_START and _floats(inner):
            ahead.append(inner)
        elif opener == "(?=" and at == len(parts) - 1:
            before += f"(?:{inner})"
        elif opener == "(?<!" and before in ("", r"\b"):
            result.excluded.append(f"(?:{inner}){before}{after}")
            result.exact = False
        elif opener == "(?<=" and not before:
            before = f"(?:{inner})"
        else:
            raise NoEquivalent(f'the look-around "{part[:60]}" has no equivalent in that position')
    result.required = before or "(?s:.)"
    if ahead:
        result.required = _with_all_ahead(before, ahead)
        result.exact = False
    return result


def _with_all_ahead(regex: str, ahead: list[str]) -> str:
    """`^.*c` with `.*a` and `.*b` ahead of it, as one regex."""
    rest = re.sub(r"^(\^|\\A)", "", regex)
    if rest and not _floats(rest):
        raise NoEquivalent(f'a look-ahead before "{rest[:60]}" has no equivalent')
    if rest not in ("", ".*", ".*$"):
        ahead = [*ahead, rest]
    return f"{regex.removesuffix(rest)}(?:{in_any_order(ahead, '')})"


def _floats(regex: str) -> bool:
    """Whether it may match anywhere further on."""
    return regex.startswith(".*") and len(_branches(regex)) == 1
