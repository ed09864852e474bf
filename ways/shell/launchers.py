"""Programs that do work of their own and also start a command: find, ssh, docker exec and their like."""

from collections.abc import Iterator
from typing import NamedTuple

from ways.shell import programs, wrappers
from ways.shell.word import UNKNOWN_WORD, Word, Words, past_options, program

_SSH = "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
_CONTAINER = (
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --net --mount"
    " --entrypoint --platform -l --label -m --memory --cpus --add-host --cap-add --device --gpus -h"
    " --hostname --restart --pull --tmpfs --index --shm-size --security-opt --ulimit --volumes-from"
)
_COMPOSE = "-f --file -p --project-name --profile --env-file --project-directory"
EVAL = Word("eval", "eval")  # leads words that a shell joins and reads again


class Launch(NamedTuple):
    words: Words
    is_remote: bool = True  # on another machine or in a container
    keeps_folder: bool = False
    hides_variables: bool = False


def launched_by(words: Words) -> list[Launch]:
    name = program(words)
    if name == "find":
        return list(_by_find(words))
    if name in ("fd", "nix-shell", "watch"):
        return _by_option(words)
    inner: Words = ()
    if name == "ssh":
        inner = _by_ssh(words)
    elif name in ("docker", "podman", "docker-compose"):
        inner = _in_container(words)
    elif name in ("kubectl", "oc"):
        inner = _in_pod(words)
    return [Launch(inner)] if inner else []


def _by_find(words: Words) -> Iterator[Launch]:
    start = 0
    for at, word in enumerate(words):
        if not start and word.value in ("-exec", "-execdir", "-ok", "-okdir"):
            start = at + 1
        elif start and word.value in (";", "+"):
            inner = tuple(
                Word(part.written, part.value, part.written[:1] in "\"'") for part in words[start:at]
            )
            keeps_folder = not words[start - 1].value.endswith("dir")
            yield Launch(wrappers.with_unknown(inner, "{}"), is_remote=False, keeps_folder=keeps_folder)
            start = 0


def _by_option(words: Words) -> list[Launch]:
    name = program(words)
    if name == "watch":
        return [Launch((EVAL, *past_options(words[1:], ("-n", "--interval"))), False, keeps_folder=True)]
    for at, word in enumerate(words[:-1]):
        if name == "nix-shell" and word.value in ("--run", "--command"):
            return [Launch((EVAL, words[at + 1]), is_remote=False, keeps_folder=True, hides_variables=True)]
        if name == "fd" and word.value in ("-x", "-X", "--exec", "--exec-batch"):
            inner = wrappers.with_unknown((*words[at + 1 :], UNKNOWN_WORD), "{}")
            return [Launch(inner, is_remote=False, keeps_folder=True)]
    return []


def _by_ssh(words: Words) -> Words:
    """The far side's shell reads the words again, joined; with none it reads its input."""
    from_host = past_options(words[1:], _SSH.split())
    rest = past_options(from_host[1:], _SSH.split())
    return (EVAL, *rest) if rest else ()


def _in_container(words: Words) -> Words:
    rest = programs.without_global_options(words)[1:]
    if rest and rest[0].value in ("compose", "container"):
        rest = rest[1:]
    rest = past_options(rest, _COMPOSE.split())
    if not rest or rest[0].value not in ("exec", "run"):
        return ()
    inner = past_options(rest[1:], _CONTAINER.split())[1:]
    return () if inner and inner[0].value.startswith("-") else inner


def _in_pod(words: Words) -> Words:
    rest = programs.without_global_options(words)[1:]
    values = [word.value for word in rest]
    if "--" in values and values[0] in ("exec", "run", "debug"):
        return rest[values.index("--") + 1 :]
    return ()
