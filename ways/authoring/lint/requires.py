"""`requires:` against the programs that a way's scripts call."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ways import shell
from ways.authoring import advice
from ways.authoring.lint import repair
from ways.base import files
from ways.base.errors import WaysError
from ways.base.problem import Problem, warning
from ways.catalog.way import Way
from ways.hosts import permissions

MAX_SOURCING = 3  # files deep

_BUILTINS = frozenset(
    """. : [ [[ alias bg bind break builtin caller cd command compgen continue declare dirs disown echo enable
    eval exec exit export false fg getopts hash jobs kill let local mapfile popd printf pushd pwd read
    readarray readonly return set shift shopt source test time times trap true type typeset ulimit umask
    unalias unset wait""".split()  # noqa: SIM905
)
# The parser takes these for programs in a script that it has misread.
_RESERVED = frozenset(("if", "then", "elif", "else", "fi", "do", "done", "case", "esac", "for", "while"))
# What a rule has to name is the program that these run.
_TRANSPARENT = _BUILTINS | _RESERVED | {"timeout", "nice", "nohup", "stdbuf", "env", "xargs"}
_FUNCTION = re.compile(r"\bfunction\s+([\w.-]+)|(?<![\w.-])([\w.-]++)\s*+\(\s*+\)")


def check(way: Way, called: set[str], scripts_text: str) -> Iterator[Problem]:
    field = way.fields.get("requires") or way.fields.get("macro")
    line = field.line if field else 1
    rules = []
    for text in way.scripts.requires:
        if rule := permissions.parse(text):
            rules.append(rule)
        else:
            example = f"Bash({text if text in advice.HARMLESS_COMMANDS else 'git status'}:*)"
            yield warning(way.path, line, f'requires: "{text[:80]}" is not a permission rule like {example}')
    missing = sorted(name for name in called if not any(permissions.names_program(r, name) for r in rules))
    advised = {name: advice.rules_for(name, scripts_text) for name in missing}
    if safe := [name for name in missing if advised[name]]:
        additions = [rule for name in safe for rule in advised[name]]
        message = f"requires: lacks {', '.join(safe)}, which its script calls; add {', '.join(additions)}"
        yield warning(way.path, line, message, repair.requiring(way, additions))
    if others := [name for name in missing if not advised[name]]:
        message = (
            f"requires: lacks {', '.join(others)}, which its script calls; list the exact command, as in "
            f"Bash({others[0]} ARGUMENTS), since a rule for every use may amount to a shell"
        )
        yield warning(way.path, line, message)


def called_by(script: Path, source: str) -> set[str]:
    """The outside programs that a shell script calls by name."""
    called = set()
    for command in shell.parse(source):
        stage = next((words for words in command.stages if shell.program(words) not in _TRANSPARENT), None)
        if stage and re.fullmatch(r"(/[\w/]+/)?[A-Za-z_][\w.+-]*", stage[0].value):
            called.add(shell.program(stage))
    texts = [source, *_libraries(script, source, MAX_SOURCING)]
    for text in texts:
        called -= {keyworded or plain for keyworded, plain in _FUNCTION.findall(text)}
    # With a library unread, a name that is no program here is more likely one of its functions.
    return called if all(texts) else set(filter(shutil.which, called))


def _libraries(script: Path, source: str, depth: int) -> Iterator[str]:
    """The text of each file that is sourced, directly or through another; empty for one that is not found."""
    for words in (command.stages[0] for command in shell.parse(source) if command.stages):
        if words[0].value not in (".", "source") or len(words) < 2:
            continue
        # It is looked for from the script's folder upwards, by the literal end of its path.
        tail = re.sub(r"^\$\w+", "", re.split(r"[})`]", words[1].value)[-1]).lstrip("/")
        path = next(filter(os.path.isfile, (folder / tail for folder in script.parents)), None)
        text = files.text_or_empty(path) if path else ""
        yield text
        if path and depth > 1:
            with suppress(WaysError):
                yield from _libraries(path, text, depth - 1)
