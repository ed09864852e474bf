"""The simple commands of PowerShell text. Only a straight run of statements settles folder and variables."""

import re
from collections.abc import Iterator

from ways.shell.command import MAX_NESTING, Command, Line, SimpleCommand
from ways.shell.state import State
from ways.shell.syntax import Texts
from ways.shell.word import UNKNOWN, Word, program, resolve

_QUOTED = r"""@'\r?\n.*?(?:\n'@|\Z)|@"\r?\n.*?(?:\n"@|\Z)|'(?:''|[^'])*+'?|"(?:`.|""|[^"`])*+"?"""
_TOKEN = re.compile(
    r"(?P<blank>`\r?\n|<#.*?(?:#>|\Z)|#[^\n]*)"
    r"|(?P<redirect>[\d*]?>>?(?:&\d|[ \t]*[^\s;|(){}]*))"
    r"|(?P<operator>&&|\|\||[$@]?[({]|[;|&\n)}])"
    rf"|(?P<word>(?:{_QUOTED}|`.|\$\{{[^{{}}]*\}}|[^\s;|&(){{}}'\"`$>]|\$(?!\())++)",
    re.DOTALL,
)
_PIECE = re.compile(rf"{_QUOTED}|(?:`.|[^'\"`])++", re.DOTALL)
_VARIABLE = re.compile(r"`(.)|\$\{([\w:]+)\}|\$((?:env:)?\w+)(?![\w.\[:])|\$", re.DOTALL | re.IGNORECASE)
_ASSIGNMENT = re.compile(r"\$((?:env:)?\w+) ?([+-]?)= ?", re.IGNORECASE)
_SUBEXPRESSION = re.compile(r"(?<!`)\$\(((?:[^()]|\([^()]*+\))*+)\)")
_MOVING = ("set-location", "cd", "sl", "chdir", "push-location", "pushd")
_RETURNING = ("pop-location", "popd")
_HIDING = (".", "invoke-expression", "iex", "import-module")
_KEYWORDS = ("if", "elseif", "else", "foreach", "for", "while", "do", "try", "catch", "finally", "function")


class Reading:
    state: State

    def __init__(self) -> None:
        self.commands: list[SimpleCommand] = []
        self.parts: list[Command | str] = []

    @property
    def lines(self) -> list[Line]:
        return [Line(self.parts[:-1])]

    def run(self, source: str, state: State, nesting: int = 0) -> None:
        self.state = state
        Texts().count(source)
        depth, previous = nesting, ";"
        for tokens, operator in _statements(source):
            for token in tokens:
                if nesting < MAX_NESTING and not token.startswith(("'", "@'")):
                    for inner in _SUBEXPRESSION.findall(token):
                        self.run(inner, self.state, nesting + 1)
            opens, count = operator.endswith(("(", "{")), len(self.commands)
            if tokens:
                is_certain = not depth and previous not in ("&&", "||")
                self._statement([*tokens, "$_"] if opens else tokens, is_certain, previous == "|")
                if self.parts and isinstance(self.parts[-1], Command):
                    self.parts.append(operator if operator in ("|", "&&", "||") else ";")
            if opens:
                depth += 1
            elif operator in (")", "}"):
                depth = max(depth - 1, 0)
            if operator == "&&" and previous in (";", "\n", "&&") and len(self.commands) > count:
                self.state = self.state.after_success_of(len(self.commands) - 1)
            else:
                self.state = self.state._replace(succeeded=frozenset())
            previous = operator

    def _statement(self, tokens: list[str], is_certain: bool, is_piped: bool) -> None:
        assignment = _ASSIGNMENT.match(" ".join(tokens[:2]))
        if assignment:
            tokens = [token.group() for token in _TOKEN.finditer(" ".join(tokens).partition("=")[2])]
            is_literal = len(tokens) == 1 and tokens[0].startswith(("'", '"', "@", "$"))
            is_settled = is_literal and is_certain and not assignment[2]
            self._assign(assignment[1], self._value(tokens[0]) if is_settled else UNKNOWN)
            if is_literal or not tokens:
                return
        if tokens[0].lower() in _KEYWORDS:
            return
        words = [Word(token, self._value(token), token.startswith(("'", '"', "@"))) for token in tokens]
        name = re.sub(r"\.(exe|cmd|bat)$", "", words[0].value.replace("\\", "/"), flags=re.IGNORECASE)
        words[0] = words[0]._replace(value=name)
        command = Command(tuple(words)).with_text_marked()
        if not command.stages or name == UNKNOWN:
            return
        state = self.state._replace(stdin=UNKNOWN if is_piped else "")
        self.parts.append(command)
        self.commands.append(SimpleCommand(command, command, *command.past_wrappers(state)))
        self._follow(program(command.words).lower(), [word.value for word in words[1:]], is_certain)

    def _follow(self, name: str, arguments: list[str], is_certain: bool) -> None:
        touches_variables = any(word.lower().startswith("env:") for word in arguments)
        if name in _HIDING or name.endswith(".ps1") or touches_variables:
            self.state = self.state.without_variables()
        if name in _MOVING:
            paths = [word for word in arguments if word.lower() not in ("-path", "-literalpath")]
            path = paths[0].replace("\\", "/") if len(paths) == 1 and is_certain else UNKNOWN
            path = re.sub(r"^~(?=/|$)", lambda _: self.state.home, path)
            is_plain = not re.search(r"^[-+]|[:*?]", path)
            self.state = self.state.move(resolve(self.state.folder, path) if is_plain else UNKNOWN)
        elif name in _RETURNING:
            self.state = self.state.move(UNKNOWN)

    def _assign(self, name: str, value: str) -> None:
        self.state = self.state.assign(_key(name), value)
        if name.lower().startswith("env:"):
            self.state = self.state.export(_key(name))

    def _value(self, token: str) -> str:
        if token.startswith("@"):
            is_literal = token.startswith("@'") and token.endswith("\n'@")
            return token[2:-3].strip("\r").removeprefix("\n") if is_literal else UNKNOWN
        value = ""
        for piece in _PIECE.findall(token):
            if piece.startswith("'"):
                value += piece[1:-1].replace("''", "'")
            else:
                text = piece[1:-1].replace('""', '"') if piece.startswith('"') else piece
                value += _VARIABLE.sub(self._expansion, text)
        return value

    def _expansion(self, found: re.Match[str]) -> str:
        if found[1]:
            return {"n": "\n", "t": "\t", "r": "\r"}.get(found[1], found[1])
        value = self.state.value_of(_key(found[2] or found[3] or "_"))
        return value if len(value) < 4096 else UNKNOWN


def _key(name: str) -> str:
    """PowerShell's own variables have no case, and are apart from those of the environment."""
    if name.lower().startswith("env:"):
        return name[4:]
    return name.upper() if name.upper() in ("HOME", "PWD") else f"${name.lower()}"


def _statements(source: str) -> Iterator[tuple[list[str], str]]:
    """The words between operators, each run with the operator that ends it."""
    words: list[str] = []
    for token in _TOKEN.finditer(source + "\n"):
        if token.lastgroup == "word":
            words.append(token[0])
        elif token.lastgroup == "operator":
            yield words, token[0]
            words = []
    yield words, ";"
