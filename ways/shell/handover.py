"""Which words of a command are handed to a shell as a script. Words come without their quotes."""

import os
import re
from collections.abc import Sequence

_SHELLS = ("sh", "bash", "zsh", "dash", "ash", "ksh", "su", "$SHELL", "${SHELL}", "$BASH", "${BASH}")
_ASKS_FOR_SCRIPT = re.compile(r"-[a-z]*c[a-z]*")
_OPTION = re.compile(r"--|-[a-zO]+")
_TAKES_VALUE = re.compile(r"-[a-z]*[oO]")


def is_shell(word: str) -> bool:
    return os.path.basename(word) in _SHELLS


def script_span(words: Sequence[str]) -> range:
    """The positions of the words that run as one script; empty if the command hands over none."""
    if not words:
        return range(0)
    if words[0] == "eval":
        return range(1, len(words))
    if words[0] == "trap" and len(words) > 1:
        return range(1, 2)
    position = script_position(words)
    if position is None:
        return range(0)
    return range(position, position + 1)


def script_position(words: Sequence[str]) -> int | None:
    """The word that a shell's -c runs. The shell may be an argument: `docker exec x bash -ec WORD`."""
    seen_shell = seen_flag = False
    for at, word in enumerate(words):
        if not seen_shell:
            seen_shell = is_shell(word)
        elif not seen_flag:
            seen_flag = bool(_ASKS_FOR_SCRIPT.fullmatch(word))
        elif not _OPTION.fullmatch(word) and not _TAKES_VALUE.fullmatch(words[at - 1]):
            return at
    return None


def reads_script_from_input(words: Sequence[str]) -> bool:
    """Whether a shell with these words runs its standard input: `bash`, `sh -e`, `bash -s one two`."""
    for at, word in enumerate(words[1:], 1):
        if re.fullmatch(r"-[a-z]*n[a-z]*", word):
            return False
        if re.fullmatch(r"-[a-z]*s[a-z]*|/dev/stdin", word):
            return True
        if not word.startswith("-") and not _TAKES_VALUE.fullmatch(words[at - 1]):
            return False
    return True
