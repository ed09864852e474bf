"""Shell text with the same meaning, but without the forms that the grammar misreads or is slow on.

A here-document or here-string becomes a redirect from a marker, and backticks become `$(...)`.
Line continuations go, and so does `time` before a compound command. The dash of `- 2>f` is quoted.
"""

import re
from typing import Literal, NamedTuple, TypeAlias

from tree_sitter import Node

from ways.shell.word import QUALIFIERS

HEREDOC = "\ufdd1"  # stands before and after the here-document's number
HERE_STRING = "\ufdd2"

_Context: TypeAlias = Literal["code", "arithmetic", "braces", "string", "heredoc"]

MAX_STAGES = 300
NEEDS_REWRITING = re.compile(r"<<|`|\btime\s|\bcoproc\s|\brepeat\s|-[ \t]+\d|\S\\\n")
_ANYWHERE = r"\\.|`(?:\\.|[^`\\])*+`|\$\(\(|\$\(|\$\{|\""
_SINGLE_QUOTED = r"\$'(?:\\.|[^'\\])*+'|'[^']*+'"
_OPENS_HEREDOC = r"""<<(?P<tabs>-?)[ \t]*+(?P<end>(?:'[^'\n]*+'|"[^"\n]*+"|\\.|[^\s;&|<>()'"\\])++)"""
_TIMED = r"(?:time(?:[ \t]+-p)?|coproc|repeat[ \t]+\w+)[ \t]+(?=[{(!]|(?:for|while|until|if|case)\s)"
_DASH_BEFORE_DESCRIPTOR = r"-(?=[ \t]+\d+[<>])"
_AT_WORD_START = rf"(?<![^\s;&|(])(?:#[^\n]*|(?P<timed>{_TIMED})|{_DASH_BEFORE_DESCRIPTOR})"
_TOKENS: dict[_Context, str] = {
    "code": rf"{_ANYWHERE}|{_SINGLE_QUOTED}|{_AT_WORD_START}|<<<[ \t]*|{_OPENS_HEREDOC}|\(\(|\|\||[()|\n]",
    "arithmetic": rf"{_ANYWHERE}|[()]",
    "braces": rf"{_ANYWHERE}|\}}",
    "string": _ANYWHERE,
    "heredoc": _ANYWHERE,
}
_OPENING: dict[str, _Context] = {"$(": "code", "${": "braces", '"': "string"}

_DOUBLE_QUOTED = r'"(?:\\.|[^"\\])*+"'
_FLAGS = r"\$\{(?:\([^()]*+\)|[=~^+])"
_ZSH_FORMS = (
    rf"\\.|{_SINGLE_QUOTED}|(?P<string>{_DOUBLE_QUOTED})|(?P<flags>{_FLAGS})|(?P<file>(?<=\s)=\()"
    r"|(?P<choice>(?<=[\w/.*-])\([\w.*-]++(?:\|[\w.*-]++)+\)|\([\w.*-]++(?:\|[\w.*-]++)+\)(?=[\w/.*]))"
    r"|(?P<qualifiers>(?<=[\w/*?\]})])\([\w./@^,:+*\[\]-]++\)(?![^\s;&|)]))"
    r"|(?P<end>(?<=[^\s;&{])(?=[ \t]+\}(?![^\s;&|)]))|(?<=\})[ \t]+always(?=\s))"
)


class Heredoc(NamedTuple):
    opener: str  # as written, such as <<'EOF'
    expands: bool = False
    body: str = ""


def without_zsh_forms(text: str) -> str:
    """For text that is not bash. An expansion with flags becomes one whose value is unknown."""

    def in_bash(found: re.Match[str]) -> str:
        inner = found[0][1:-1]
        forms: dict[str | None, str] = {
            "string": re.sub(_FLAGS, "${_:-", found[0]),
            "flags": "${_:-",
            "file": "<(",
            "choice": "{" + inner.replace("|", ",") + "}",
            "qualifiers": QUALIFIERS + inner + QUALIFIERS,
            "end": ";",
        }
        return forms.get(found.lastgroup, found[0])

    return re.sub(_ZSH_FORMS, in_bash, text, flags=re.DOTALL)


def pieces(root: Node) -> dict[int, str]:
    """What stands between the operators, by its offset: commands, as far as one can tell with no grammar."""
    keywords = r"(?:[\s(){}]|(?:do|done|then|else|elif|if|fi|esac|while|until|!)(?![^\s;]))*+"
    part = rf"\\.|{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|[<>][&|]|[ \t]#[^\n]*|(?!\s\{{\s)[^;&|\n]"
    piece = rf"{keywords}(?:#[^\n]*|((?:{part})*+))"
    found = re.finditer(piece.encode(), root.text or b"", re.DOTALL)
    return {root.start_byte + one.start(1): one[1].decode(errors="replace") for one in found if one[1]}


class Scanner:
    def __init__(self, source: str, context: _Context, heredocs: dict[str, Heredoc]) -> None:
        self.source = source
        self.at = 0
        self.contexts = [context]
        self.heredocs = heredocs
        self.waiting: dict[str, re.Match[str]] = {}  # by marker; their bodies begin on the next line
        self.pipes = 0

    def rewritten(self) -> str:
        pieces = []
        while found := re.compile(_TOKENS[self.contexts[-1]], re.DOTALL).search(self.source, self.at):
            pieces.append(self.source[self.at : found.start()])
            self.at = found.end()
            pieces.append(self._replacement(found))
        return "".join(pieces) + self.source[self.at :]

    def _replacement(self, found: re.Match[str]) -> str:
        token = found[0]
        if found.lastgroup == "timed" or token == "\\\n":
            return ""
        if token == "|":
            return self._pipe()
        if token == "-":
            return "'-'"
        if found.lastgroup == "end":
            marker = f"{HEREDOC}{len(self.heredocs)}{HEREDOC}"
            self.heredocs[marker], self.waiting[marker] = Heredoc(token), found
            return f"<{marker}"
        if token.startswith("<<<"):
            return f"<{HERE_STRING}"
        if token.startswith("`"):
            inner = re.sub(r"\\([$`\\])", r"\1", token[1:-1])
            return f"$( {inner}\n)" if "#" in inner else f"$( {inner})"
        if self.contexts[-1] == "heredoc" and token in ('"', '\\"'):
            return token.replace("\\", "\\\\").replace('"', '\\"')
        if token == "\n":
            if not self.source[max(found.start() - 80, 0) : found.start()].rstrip().endswith("|"):
                self.pipes = 0
            self.heredocs |= {marker: self._heredoc(opener) for marker, opener in self.waiting.items()}
            self.waiting = {}
        else:
            self._follow_nesting(token)
        return token

    def _pipe(self) -> str:
        """A very long pipeline is cut by empty stages: the grammar takes quadratic time on a broken one."""
        self.pipes += 1
        return "|" if self.pipes % MAX_STAGES else "| ((1)) && ((1)) |"

    def _follow_nesting(self, token: str) -> None:
        context = self.contexts[-1]
        if token in (")", "}") or (token == '"' and context == "string"):
            if len(self.contexts) > 1:
                self.contexts.pop()
        elif token in ("((", "$(("):
            self.contexts += ("arithmetic", "arithmetic")
        elif token == "(":
            self.contexts.append(context)
        elif token in _OPENING:
            self.contexts.append(_OPENING[token])

    def _heredoc(self, opener: re.Match[str]) -> Heredoc:
        delimiter = re.sub(r"""['"\\]""", "", opener["end"])
        lines = []
        while self.at < len(self.source):
            end = self.source.find("\n", self.at) + 1 or len(self.source)
            line = self.source[self.at : end]
            if opener["tabs"]:
                line = line.lstrip("\t")
            if len(self.contexts) > 1 and line.startswith(delimiter + ")"):
                self.at = end - len(line) + len(delimiter)
                break
            self.at = end
            if line.rstrip("\r\n") == delimiter:
                break
            lines.append(line)
        return Heredoc(opener[0], delimiter == opener["end"], "".join(lines))
