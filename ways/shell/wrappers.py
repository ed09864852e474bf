"""Programs that run their arguments, as `sudo` does, and what they change for that command."""

import re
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
        return with_unknown(words, placeholders[-1])
    return *words, UNKNOWN_WORD


def with_unknown(words: Words, placeholder: str) -> Words:
    return tuple(Word(word.written, word.value.replace(placeholder, UNKNOWN), word.is_text) for word in words)
