"""Shell text to the simple commands that it would run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from ways.base.errors import WaysError
from ways.base.shell import handover

MAX_NESTING = 16  # of substitutions, `bash -c` strings and wrappers inside one another
MAX_CHARACTERS = 1 << 20
MAX_NODES = 500_000

# Programs that run their arguments: the options that take a value, and how many operands come first.
_WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "nice": ("-n", 0),
    "ionice": ("-c -n", 0),
    "stdbuf": ("-i -o -e", 0),
    "xargs": ("-I -n -P -L -d -a -E -s", 0),
    "watch": ("-n --interval", 0),
    "flock": ("-w -E", 1),
    "npx": ("-p --package", 0),
    "uvx": ("--from --with -p --python", 0),
    "uv run": ("--with -p --python --project --extra --group --directory", 0),
    **dict.fromkeys(("command", "builtin", "exec", "nohup", "time", "setsid", "caffeinate", "bunx"), ("", 0)),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "pnpm dlx"), ("", 0)),
    **dict.fromkeys(("python -m", "python3 -m"), ("", 0)),
}
# Programs whose options may stand before the subcommand, with those that take a value.
_GLOBAL_OPTIONS = {
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "gh": "-R --repo",
    "docker": "-H -c --context --host --config -l",
    "kubectl": "-n --namespace --context --kubeconfig --cluster --user",
    "helm": "-n --namespace --kube-context --kubeconfig",
    "aws": "--profile --region --output --endpoint-url",
    "npm": "--prefix -w --workspace",
    "pnpm": "-C --dir -F --filter",
    "terraform": "",
    "tofu": "",
}
_SIMPLE = ("command", "declaration_command", "unset_command")
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_JOINS = ("|", "|&", "&&", "||", ";", "&")
_ASSIGNMENT = re.compile(r"\w+\+?=")
_QUOTING = re.compile(r"""["'\\]""")
_BARE = re.compile(r"[\w@%+=:,./-]+")


class Word(NamedTuple):
    written: str
    value: str  # without its quotes
    is_text: bool = False  # quoted, or only ever printed: no match may begin here


@dataclass(frozen=True)
class Command:
    words: tuple[Word, ...]  # assignments and wrappers included
    redirects: tuple[Word, ...] = ()

    @cached_property
    def stages(self) -> list[tuple[Word, ...]]:
        """The words from each program on: `sudo timeout 5 gh pr`, `timeout 5 gh pr`, `gh pr`."""
        stages: list[tuple[Word, ...]] = []
        words = _past_assignments(self.words)
        while words and len(stages) < MAX_NESTING:
            stages.append(words)
            words = _past_assignments(_wrapped(words))
        return stages


@dataclass(frozen=True)
class Line:
    """Commands and the operators between them."""

    parts: tuple[Command | str, ...]

    @property
    def commands(self) -> list[Command]:
        return [part for part in self.parts if isinstance(part, Command)]


def program(words: tuple[Word, ...]) -> str:
    return words[0].value.rpartition("/")[2]


def without_global_options(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """`git -C x commit` as `git commit`."""
    valued = _GLOBAL_OPTIONS.get(program(words))
    return words if valued is None else (words[0], *_past_options(words[1:], valued))


def _past_assignments(words: tuple[Word, ...]) -> tuple[Word, ...]:
    first = 0
    while first < len(words) and _ASSIGNMENT.match(words[first].written):
        first += 1
    return words[first:]


def _past_options(words: tuple[Word, ...], valued: str) -> tuple[Word, ...]:
    at, takes_value = 0, valued.split()
    while at < len(words) and words[at].value.startswith("-"):
        at += 2 if words[at].value in takes_value else 1
    return words[at:]


def _wrapped(words: tuple[Word, ...]) -> tuple[Word, ...]:
    name, second = program(words), words[1].value if len(words) > 1 else ""
    if name == "command" and second in ("-v", "-V"):
        return ()
    for key, length in ((f"{name} {second}", 2), (name, 1)):
        if key in _WRAPPERS:
            valued, operands = _WRAPPERS[key]
            return _past_options(words[length:], valued)[operands:]
    return ()


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def syntax_tree(source: str) -> Node:
    return Parser(_language()).parse(source.encode(errors="replace")).root_node


def parse(source: str) -> list[Line]:
    """The script as one line, and one more for each substitution and each `bash -c` or `eval` string."""
    lines: list[Line] = []
    scripts, level = [source], list[Node]()
    characters = nodes = 0
    for _ in range(MAX_NESTING):
        if (characters := characters + sum(map(len, scripts))) > MAX_CHARACTERS:
            raise WaysError(f"shell text of over {MAX_CHARACTERS:,} characters is not matched")
        trees = list(map(syntax_tree, scripts))
        if (nodes := nodes + sum(tree.descendant_count for tree in trees)) > MAX_NODES:
            raise WaysError(f"shell text of over {MAX_NODES:,} parts is not matched")
        inner: list[Node] = []
        found = [Line(tuple(_parts(node, inner))) for node in (*level, *trees)]
        lines += found
        scripts = sorted(
            {script for line in found for command in line.commands if (script := _script(command))}
        )
        if not (level := inner) and not scripts:
            return lines
    raise WaysError(f"shell text nested over {MAX_NESTING} deep is not matched")


def words_in(source: str) -> frozenset[str]:
    """Every name in a script that could be a program it calls: not comments, not quoted text."""
    found = {
        word.value.rpartition("/")[2].rpartition("=")[2]
        for line in parse(source)
        for command in line.commands
        for word in command.words
        if not word.is_text
    }
    return frozenset(found.union(*(names.split() for names in re.findall(r"\bfor \w+ in ([\w -]+)", source))))


def _parts(top: Node, substitutions: list[Node]) -> Iterator[Command | str]:
    # Iterative, since a long `a && b && ...` is as deep as it is long.
    stack: list[tuple[Node, tuple[Node, ...]]] = [(child, ()) for child in reversed(top.children)]
    while stack:
        node, redirects = stack.pop()
        kind = node.type
        if kind in _JOINS:
            yield kind
        elif kind in ("command_substitution", "process_substitution"):
            substitutions.append(node)
        elif kind in _SIMPLE or kind == "variable_assignment":
            yield _command(node, redirects)
            stack += [
                (child, ()) for child in reversed(node.children) if child.child_count and not _is_plain(child)
            ]
        elif children := node.children:
            own = tuple(child for child in children if child.type in _REDIRECTS)
            last = max((at for at, child in enumerate(children) if child.type not in _REDIRECTS), default=-1)
            stack += [
                (child, own + redirects if at == last else ())
                for at, child in reversed(list(enumerate(children)))
            ]


def _is_plain(node: Node) -> bool:
    text = node.text or b""
    return b"(" not in text and b"`" not in text


def _command(node: Node, outer_redirects: tuple[Node, ...]) -> Command:
    children = [node] if node.type == "variable_assignment" else node.children
    words = [_word(child) for child in children if child.type not in (*_REDIRECTS, "comment")]
    redirects = []
    for redirect in (*(child for child in children if child.type in _REDIRECTS), *outer_redirects):
        if redirect.type == "file_redirect":
            # The grammar files the arguments that follow a redirect under its destination.
            words += map(_word, redirect.children_by_field_name("destination")[1:])
            target = redirect.child_by_field_name("destination") or redirect
            written = _text(redirect, target.end_byte)
            redirects += [Word(part, part, part[0] in "\"'") for part in written.split(None, 1)]
    command = Command(tuple(words), tuple(redirects))
    stages = command.stages
    if not stages:
        return command
    first = len(words) - len(stages[-1])
    name = words[first]
    if _BARE.fullmatch(program(stages[-1])):
        words[first] = Word(name.written, name.value)
    looks_up = name.value == "command" or name.value in ("which", "type")
    if looks_up or program(stages[-1]) in ("echo", "printf"):
        words[first + 1 :] = [Word(word.written, word.value, True) for word in words[first + 1 :]]
    return command if tuple(words) == command.words else Command(tuple(words), command.redirects)


def _text(node: Node, end: int | None = None) -> str:
    return (node.text or b"")[: (end or node.end_byte) - node.start_byte].decode(errors="replace")


def _word(node: Node) -> Word:
    written = _text(node)
    if "<<" in written and "(" in written:
        written = written.partition("\n")[0]  # a heredoc inside a substitution is text, and long
    if not _QUOTING.search(written):
        return Word(written, written)
    return Word(written, _unquoted(written), written[0] in "\"'" or written.startswith("$'"))


def _unquoted(written: str) -> str:
    def inner(found: re.Match[str]) -> str:
        if found[1] is not None:
            return found[1]
        return re.sub(r'\\([$`"\\])', r"\1", found[2]) if found[2] is not None else found[3]

    return re.sub(r"""\$?'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)""", inner, written, flags=re.DOTALL)


def _script(command: Command) -> str:
    """The text that a command hands to a shell."""
    if not command.stages:
        return ""
    words = command.stages[-1]
    values = [words[0].value]
    for word in words[1:]:
        only_mentions_a_shell = word.is_text and handover.is_shell(word.value)
        values.append("" if only_mentions_a_shell else word.value)
    return " ".join(words[at].value for at in handover.script_span(values))


def plainly(word: Word) -> str:
    """A word without needless quotes."""
    return word.value if _BARE.fullmatch(word.value) else word.written
