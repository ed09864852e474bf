"""What a program starts in other processes: a shell, find, ssh, docker exec and their like."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ways.shell import programs, wrappers
from ways.shell.options import past_options
from ways.shell.state import State
from ways.shell.word import UNKNOWN, UNKNOWN_WORD, Word, Words, program

_SHELLS = ("sh", "bash", "zsh", "dash", "ash", "ksh", "su", "$SHELL", "${SHELL}", "$BASH", "${BASH}")
_ASKS_FOR_SCRIPT = re.compile(r"-[a-z]*c[a-z]*")
_OPTION = re.compile(r"--|-[a-zO]+")
_TAKES_VALUE = re.compile(r"-[a-z]*[oO]")
_SSH = "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
_CONTAINER = (
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --net --mount"
    " --entrypoint --platform -l --label -m --memory --cpus --add-host --cap-add --device --gpus -h"
    " --hostname --restart --pull --tmpfs --index --shm-size --security-opt --ulimit --volumes-from"
)
_COMPOSE = "-f --file -p --project-name --profile --env-file --project-directory"
_REMOTE = State(UNKNOWN, {}, {}, hides_variables=True, is_remote=True)  # another machine, or a container


class Launch(NamedTuple):
    what: Words | str  # a command, or a script
    state: State
    stdin: str | None = None  # None if it shares that of its launcher


def launched_by(words: Words, state: State) -> list[Launch]:
    inside = _child(state)
    launches = [launch for launch in _by_program(words, inside) if launch.what]
    return launches or list(_by_shell(words, state.stdin, inside))


def _child(parent: State) -> State:
    """The state of a shell that is started in this one."""
    values = parent.environment()
    # An empty value may stand for a variable that is not set.
    in_doubt = [name for name, value in values.items() if value in ("", UNKNOWN) and parent.exported[name]]
    return State(
        folder=parent.folder,
        values=values,
        exported={name: parent.exported[name] for name in values} | dict.fromkeys(in_doubt),
        home=UNKNOWN if parent.hides_variables else parent.home,
        hides_variables=parent.hides_variables,
        is_remote=parent.is_remote,
        succeeded=parent.succeeded,
    )


def _by_program(words: Words, inside: State) -> Iterator[Launch]:
    name = program(words)
    if name == "find":
        yield from _by_find(words, inside)
    elif name == "fd" and (rest := _after(words, "-x", "-X", "--exec", "--exec-batch")):
        yield Launch(wrappers.with_unknown((*rest, UNKNOWN_WORD), "{}"), inside)
    elif name == "nix-shell":
        yield Launch(_joined(_after(words, "--run", "--command")[:1]), inside.without_variables())
    elif name == "watch":
        yield Launch(_joined(past_options(words[1:], "-n --interval")), inside)
    elif name == "ssh":
        from_host = past_options(words[1:], _SSH)
        yield Launch(_joined(past_options(from_host[1:], _SSH)), _REMOTE)
    elif name in ("docker", "podman", "docker-compose"):
        yield Launch(_in_container(words), _REMOTE)
    elif name in ("kubectl", "oc"):
        rest = programs.without_global_options(words)[1:]
        if rest and rest[0].value in ("exec", "run", "debug"):
            yield Launch(_after(rest, "--"), _REMOTE)


def _by_shell(words: Words, stdin: str, inside: State) -> Iterator[Launch]:
    name = program(words)
    # A quoted `sh` among the arguments only mentions a shell.
    values = ["" if word.is_text and is_shell(word.value) else word.value for word in words]
    position = script_position(values)
    reads_input = (is_shell(name) and _reads_script_from_input(values)) or name == "ssh"
    if position is None and not (reads_input and stdin.strip(UNKNOWN)):
        return
    inside = _REMOTE if name == "ssh" else inside._replace(is_zsh=name == "zsh")
    if not is_shell(name) or name == "su":
        inside = inside.forgotten()
    if position is None:
        yield Launch(stdin, inside, stdin=UNKNOWN)
    else:
        yield Launch(values[position], inside.with_arguments(words[position + 2 :]))


def _after(words: Words, *markers: str) -> Words:
    return next((words[at + 1 :] for at, word in enumerate(words) if word.value in markers), ())


def _joined(words: Words) -> str:
    return " ".join(word.value for word in words)


def _by_find(words: Words, inside: State) -> Iterator[Launch]:
    start = 0
    for at, word in enumerate(words):
        if not start and word.value in ("-exec", "-execdir", "-ok", "-okdir"):
            start = at + 1
        elif start and word.value in (";", "+"):
            inner = tuple(Word(one.written, one.value, one.written[:1] in "\"'") for one in words[start:at])
            folder = UNKNOWN if words[start - 1].value.endswith("dir") else inside.folder
            yield Launch(wrappers.with_unknown(inner, "{}"), inside._replace(folder=folder))
            start = 0


def _in_container(words: Words) -> Words:
    rest = programs.without_global_options(words)[1:]
    if rest and rest[0].value in ("compose", "container"):
        rest = rest[1:]
    rest = past_options(rest, _COMPOSE)
    if not rest or rest[0].value not in ("exec", "run"):
        return ()
    inner = past_options(rest[1:], _CONTAINER)[1:]
    return () if inner and inner[0].value.startswith("-") else inner


def is_shell(word: str) -> bool:
    return os.path.basename(word) in _SHELLS


def script_span(words: Sequence[str]) -> range:
    """The positions of the words that run as one script; empty if the command hands over none."""
    program = words[0] if words else ""
    if program == "eval":
        return range(1, len(words))
    position = 1 if program == "trap" else script_position(words)
    return range(0) if position is None else range(position, position + 1)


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


def _reads_script_from_input(words: Sequence[str]) -> bool:
    """Whether a shell with these words runs its standard input: `bash`, `sh -e`, `bash -s one two`."""
    for at, word in enumerate(words[1:], 1):
        if re.fullmatch(r"-[a-z]*n[a-z]*", word):
            return False
        if re.fullmatch(r"-[a-z]*s[a-z]*|/dev/stdin", word):
            return True
        if not word.startswith("-") and not _TAKES_VALUE.fullmatch(words[at - 1]):
            return False
    return True
