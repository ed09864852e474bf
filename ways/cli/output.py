"""Printing for people and for scripts. Colour appears only on a terminal."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from shutil import get_terminal_size

from ways.base import screen

_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_NARROWEST = 10
_ESCAPE = os.urandom(8).hex()  # starts a colour until it is printed, so that no name can pass for one
_PAINT = re.compile(rf"{_ESCAPE}\d+m")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


def paint(text: str, style: str) -> str:
    if not text or os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        return text
    return f"{_ESCAPE}{_STYLES[style]}m{text}{_ESCAPE}0m"


def say(*lines: str) -> None:
    """Each stays one line, whatever names it quotes."""
    print("\n".join(map(screen.line, lines)).replace(_ESCAPE, "\x1b["))


def say_text(text: str) -> None:
    """Text with line breaks of its own, such as a way's body."""
    print(screen.lines(text))


def table(rows: Iterable[Sequence[str]], header: Sequence[str] = (), elastic: int | None = None) -> None:
    """Aligned columns, one line for each row, so that the output also suits grep.

    The `elastic` column, which must hold no colour, is cut short where a line would not fit the terminal.
    """
    lines = [[paint(title, "bold") for title in header]] if header else []
    lines += [[screen.line(cell.replace("\n", " ")) for cell in row] for row in rows]
    lengths = [[len(_PAINT.sub("", cell)) for cell in line] for line in lines]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    if elastic is not None:
        widths[elastic] = _narrowed(widths, elastic)
    for line, used in zip(lines, lengths, strict=True):
        if elastic is not None and used[elastic] > widths[elastic]:
            line[elastic] = line[elastic][: widths[elastic] - 1] + "…"
        cells = zip(line, widths, used, strict=True)
        say("  ".join(cell + " " * (width - length) for cell, width, length in cells).rstrip())


def _narrowed(widths: list[int], column: int) -> int:
    excess = sum(widths) + 2 * (len(widths) - 1) - get_terminal_size((sys.maxsize, 0)).columns
    return min(widths[column], max(_NARROWEST, widths[column] - excess))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warn(messages: Iterable[str]) -> None:
    sys.stdout.flush()
    for message in messages:
        print(f"ways: {screen.line(message)}", file=sys.stderr)


def bar(share: float, width: int = 20) -> str:
    filled = max(round(min(share, 1) * width), share > 0)
    return paint("█" * filled, "cyan") + paint("·" * (width - filled), "dim")
