"""Programs that run others. A wrapper, such as `sudo`, gives way to its command, and changes its state.

A launcher, such as a shell, `find` or `ssh`, is a command of its own as well.
"""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ways.shell import programs
from ways.shell.options import option_values, past_options
from ways.shell.state import State
from ways.shell.word import ASSIGNMENT, UNKNOWN, UNKNOWN_WORD, Word, Words, program


class Wrapper(NamedTuple):
    valued: str = ""  # the options that take a value
    operands: int = 0  # how many come before the command
    after: str = ""  # the command follows one of these words, if one is there
    hides: bool = False  # it sets variables of its own choosing


_UV = (
    "--with --with-requirements --with-editable --from -p --python --project --package --extra --group"
    " --only-group --directory --env-file --index"
)
_WRAPPERS = {
    "sudo": Wrapper("-u -g -h -p -C -D -R -T -U --user --group --chdir", hides=True),
    "doas": Wrapper("-u -C", hides=True),
    "env": Wrapper("-u -C --unset --chdir"),
    "timeout": Wrapper("-s -k --signal --kill-after", operands=1),
    "repeat": Wrapper(operands=1),
    "arch": Wrapper("-arch -d"),
    "xcrun": Wrapper("--sdk -sdk --toolchain -toolchain"),
    "nice": Wrapper("-n"),
    "ionice": Wrapper("-c -n"),
    "stdbuf": Wrapper("-i -o -e"),
    "time": Wrapper("-f -o"),
    "exec": Wrapper("-a"),
    "caffeinate": Wrapper("-t -w"),
    "xargs": Wrapper("-I -J -n -P -L -d -a -E -s --max-args --max-procs --delimiter --arg-file"),
    "watch": Wrapper("-n --interval"),
    "flock": Wrapper("-w -E", operands=1),
    "taskset": Wrapper(operands=1),
    **dict.fromkeys(("npx", "npm exec", "npm x"), Wrapper("-p --package -w --workspace --prefix")),
    "uvx": Wrapper(_UV),
    "uv run": Wrapper(_UV),
    "rustup run": Wrapper(operands=1),
    "conda run": Wrapper("-n --name -p --prefix", hides=True),
    "micromamba run": Wrapper("-n --name -p --prefix", hides=True),
    "direnv exec": Wrapper(operands=1, hides=True),
    **dict.fromkeys(("dotenv", "dotenv-cli", "env-cmd"), Wrapper("-e -f -v -c", after="-- run", hides=True)),
    "aws-vault exec": Wrapper("-d --duration --region -t --mfa-token", operands=1, after="--", hides=True),
    "nix develop": Wrapper(operands=1, after="-c --command", hides=True),
    "nix shell": Wrapper(operands=99, after="-c --command"),
    **dict.fromkeys(("mise exec", "mise x", "chamber exec"), Wrapper(operands=99, after="--", hides=True)),
    **dict.fromkeys(
        ("op run", "doppler run", "infisical run", "dotenvx run", "devbox run", "railway run"),
        Wrapper(after="--", hides=True),
    ),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "unbuffer", "chronic", "coproc"), Wrapper()),
    **dict.fromkeys(("noglob", "nocorrect", "do"), Wrapper()),  # the grammar misses the `do` of `repeat`
    **dict.fromkeys(("rtk", "rtk proxy", "bunx", "bun x", "pnpx", "cross-env", "corepack"), Wrapper()),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "pipx run", "bundle exec"), Wrapper()),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "python -m"), Wrapper()),
    **dict.fromkeys(("asdf exec", "pyenv exec", "rbenv exec"), Wrapper()),
}
_NAMES = frozenset(key.split()[0] for key in _WRAPPERS)
_PYTHON = re.compile(r"python[\d.]+")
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


def wrapped(words: Words) -> Words:
    """The command that a wrapper runs; empty if `words` is not a wrapper's."""
    wrapper, rest = _look_up(words)
    if wrapper is None:
        return ()
    separators = wrapper.after.split()
    for at, word in enumerate(rest):
        if word.value in separators:
            return past_options(rest[at + 1 :])
    inner = past_options(rest, wrapper.valued)[wrapper.operands :]
    if inner and program(words) == "watch" and " " in inner[0].value:
        return ()  # that is a script, and not a program
    return inner


def _look_up(words: Words) -> tuple[Wrapper | None, Words]:
    name = _PYTHON.sub("python", program(words))
    if name not in _NAMES:
        return None, ()
    rest = programs.without_global_options(words)[1:]
    second = rest[0].value if rest else ""
    if name == "command" and second in ("-v", "-V"):
        return None, ()
    if f"{name} {second}" in _WRAPPERS:
        return _WRAPPERS[f"{name} {second}"], rest[1:]
    return _WRAPPERS.get(name), rest


def hides_variables(own: Words) -> bool:
    wrapper, _ = _look_up(own)
    return bool(wrapper and wrapper.hides) or any(word.value.startswith("--env-file") for word in own)


def state_inside(own: Words, state: State) -> State:
    """`own` are a wrapper's words, up to the command that it runs."""
    name, values = program(own), {word.value for word in own}
    folder = programs.own_folder(own, state)
    if hides_variables(own):
        state = state.without_variables()
    if name == "sudo" and values & {"-i", "--login", "-iu"}:
        folder = UNKNOWN
    if name in ("pnpm", "npm", "npx") and option_values(own, "-F --filter -w --workspace"):
        folder = UNKNOWN
    if name == "env":
        if values & {"-", "-i", "--ignore-environment"}:
            state = state._replace(exported=dict.fromkeys(state.exported, False), hides_variables=True)
        for variable in option_values(own, "-u --unset"):
            state = state.export(variable, False)
    if name in ("env", "sudo", "cross-env", "time"):
        for word in own:
            if assignment := ASSIGNMENT.match(word.value):
                state = state.assign(assignment[1], assignment[3]).export(assignment[1])
    return state._replace(folder=folder, stdin="" if name == "xargs" else state.stdin)


def with_added_words(own: Words, words: Words) -> Words:
    """The words of the command that a wrapper runs, with those that xargs puts in."""
    if program(own) == "noglob":
        return tuple(word._replace(is_glob=False) for word in words)
    if program(own) != "xargs":
        return words
    placeholders = option_values(own, "-I -J --replace")
    if any(word.value in ("-i", "--replace") for word in own):
        placeholders = ["{}"]
    if placeholders and placeholders[-1]:
        return _with_unknown(words, placeholders[-1])
    return *words, UNKNOWN_WORD


def _with_unknown(words: Words, placeholder: str) -> Words:
    return tuple(Word(word.written, word.value.replace(placeholder, UNKNOWN), word.is_text) for word in words)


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
        yield Launch(_with_unknown((*rest, UNKNOWN_WORD), "{}"), inside)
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
            yield Launch(_with_unknown(inner, "{}"), inside._replace(folder=folder))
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
