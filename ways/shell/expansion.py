"""A word's nodes to its values: quotes, variables, braces, `~` and splitting.

While a word is put together, a special character that was quoted is masked as a private-use one, so
that the later steps pass over it.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from ways.shell import builtins
from ways.shell.state import State
from ways.shell.syntax import text_of
from ways.shell.word import ASSIGNMENT, BARE, QUALIFIERS, UNKNOWN, Word

_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_MAX_FIELDS = 64  # from the braces of one word

_SPECIAL = "{},~$\\*?[ \t\n"
_QUOTES = "\ufdd3"  # keeps an empty quoted word from vanishing
_QUOTE = {ord(character): 0x10FF00 + ord(character) for character in _SPECIAL}
_QUOTE_EXPANDED = {code: _QUOTE[code] for code in map(ord, "{},~$\\")}
_UNQUOTE = {masked: code for code, masked in _QUOTE.items()} | {ord(_QUOTES): None}

_QUOTING = re.compile(r"""["'\\]""")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?:(:-|%|#)([\w./-]*))?\}")
_ASSIGNS = re.compile(r"\$\{(\w+):?=")
_CHANGES_NUMBER = re.compile(r"(?<![=!<>])=(?!=)|\+\+|--")
_GLOB = re.compile(rf"[*?{QUALIFIERS}]|\[[^\[\]]+\]")
_EXPANDING = ("simple_expansion", "expansion", "arithmetic_expansion", *_SUBSTITUTIONS)


def written_word(written: str) -> Word:
    if not _QUOTING.search(written):
        return Word(written, written)
    return Word(written, _unquoted(written), written.startswith(('"', "'", "$'")))


def _unquoted(written: str) -> str:
    def inner(found: re.Match[str]) -> str:
        if found[1] is not None:
            return found[1]
        return re.sub(r'\\([$`"\\])', r"\1", found[2]) if found[2] is not None else found[3]

    return re.sub(r"""\$?'([^']*+)'|"((?:[^"\\]|\\.)*+)"|\\(.)""", inner, written, flags=re.DOTALL)


class Expander:
    """Expands the words of one command. `state` follows what they assign on the way."""

    def __init__(
        self, state: State, substitute: Callable[[Node, State], str], counted: Callable[[str], str]
    ) -> None:
        self.state = state
        self.substitute = substitute  # walks a substitution, and gives its output
        self.counted = counted  # gives a value back while expansions have room

    def words(self, nodes: Sequence[Node], word: Word) -> list[Word]:
        if BARE.fullmatch(word.written):
            return [word]
        if word.written in ('"$@"', '"${@}"') and self.state.arguments is not None:
            return [_filled_in(word, self.counted(value)) for value in self.state.arguments]
        if nodes[0].type == "variable_assignment":
            return [word._replace(value=self.assignment(nodes))]
        fields: list[str] = []
        for alternative in _brace_alternatives(self._masked(nodes)):
            fields += re.findall(r"[^ \t\n]+", self._with_home(alternative))
        if not self.state.is_zsh:
            fields = [re.sub(r"\*+", "*", field) for field in fields]  # bash reads `**` as `*`
        return [_filled_in(word, field.translate(_UNQUOTE), bool(_GLOB.search(field))) for field in fields]

    def text(self, nodes: Sequence[Node]) -> str:
        """A value that is not split."""
        return self._with_home(self._masked(nodes)).translate(_UNQUOTE)

    def assignment(self, nodes: Sequence[Node]) -> str:
        masked = self._masked(nodes)
        found = ASSIGNMENT.match(masked)
        if found and any(child.type == "array" for child in nodes[0].children):
            self.state = self.state._replace(arrays=self.state.arrays | {found[1]})
        elif found:
            masked = masked[: found.start(3)] + ":".join(map(self._with_home, found[3].split(":")))
        return masked.translate(_UNQUOTE)

    def unknown(self, node: Node) -> str:
        """For a part whose value is not worked out: its commands still run, and it may assign."""
        text = text_of(node)
        self.state = builtins.with_unknown_names(" ".join(_ASSIGNS.findall(text)), self.state)
        if text.lstrip().startswith(("((", "$((", "$[")) and _CHANGES_NUMBER.search(text):
            self.state = builtins.with_unknown_names(text, self.state)
        stack = [node]
        while stack:
            inner = stack.pop()
            if inner.type in _SUBSTITUTIONS:
                self.substitute(inner, self.state)
            else:
                stack += reversed(inner.children)
        return UNKNOWN

    def _masked(self, nodes: Sequence[Node]) -> str:
        pieces: list[str] = []
        for node in _leaves(nodes):
            piece = self._piece(node)
            if pieces and pieces[-1] == "$" and node.type != "string":
                # The grammar parts the second `$` of `$a/$b.c` from its name.
                name = re.match(r"[A-Za-z_]\w*|\d|", piece)
                assert name
                pieces[-1] = self._to_be_split(self.counted(self.state.value_of(name[0])))
                piece = piece[name.end() :]
            elif pieces and pieces[-1] == "$":
                pieces.pop()
            pieces.append(piece)
        return "".join(pieces)

    def _to_be_split(self, value: str) -> str:
        return UNKNOWN if "IFS" in self.state.values else value.translate(_QUOTE_EXPANDED)

    def _piece(self, node: Node) -> str:
        kind = node.type
        if kind == "string":
            return _QUOTES + self._string(node).translate(_QUOTE)
        if self.state.is_zsh and kind in ("simple_expansion", "expansion"):
            return self._expansion(node).translate(_QUOTE)  # zsh neither splits nor globs a variable
        if kind in _EXPANDING:
            return self._to_be_split(self._expansion(node))
        text = text_of(node)
        if kind == "raw_string":
            return _QUOTES + text[1:-1].translate(_QUOTE)
        if kind == "ansi_c_string":
            return _QUOTES + builtins.unescaped(text[2:-1]).translate(_QUOTE)
        if node.child_count and kind != "brace_expression":
            return self.unknown(node)
        return re.sub(r"\\(.)", _escaped, text, flags=re.DOTALL)

    def _string(self, node: Node) -> str:
        if node.has_error:
            return self.unknown(node)
        data, start = node.text or b"", node.start_byte
        pieces: list[str] = []
        at = data.find(b'"') + 1
        for child in node.children:
            if child.type in _EXPANDING:
                # The grammar counts the blanks before an expansion as part of it.
                begins = child.end_byte - len((child.text or b"").lstrip()) - start
                pieces += (_in_double_quotes(data[at:begins]), self._expansion(child))
                at = child.end_byte - start
        return "".join(pieces) + _in_double_quotes(data[at:-1])

    def _expansion(self, node: Node) -> str:
        if node.type == "command_substitution":
            return self.counted(self.substitute(node, self.state).rstrip("\n"))
        found = _VARIABLE.fullmatch(text_of(node).lstrip())
        if not found:
            return self.unknown(node)
        if found[1] and found[1][0].isdigit():
            return self.counted(self.state.value_of(found[1][0])) + found[1][1:]
        value = self.counted(self.state.value_of(found[1] or found[2]))
        operator, operand = found[3], found[4]
        if not operator:
            return value
        if UNKNOWN in value:
            return UNKNOWN
        if operator == ":-":
            return value or operand
        return value.removesuffix(operand) if operator == "%" else value.removeprefix(operand)

    def _with_home(self, masked: str) -> str:
        if not masked.startswith("~"):
            return masked
        user, slash, rest = masked.partition("/")
        home = self.state.value_of("HOME") if user == "~" else UNKNOWN
        return home.translate(_QUOTE) + slash + rest


def _leaves(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.type in ("concatenation", "command_name", "variable_assignment", "translated_string"):
            yield from _leaves(node.children)
        else:
            yield node


def _filled_in(word: Word, value: str, is_glob: bool = False) -> Word:
    """Prose keeps the spelling that it had, so that no regex finds a command in it."""
    if value != word.value and BARE.fullmatch(value):
        return Word(value, value, word.is_text)
    return Word(word.written, value, word.is_text, is_glob)


def _escaped(found: re.Match[str]) -> str:
    return "" if found[1] == "\n" else _QUOTES + found[1].translate(_QUOTE)


def _in_double_quotes(data: bytes) -> str:
    def literal(found: re.Match[str]) -> str:
        return UNKNOWN if found[1] is None else found[1].strip("\n")

    return re.sub(r'\\([$`"\\\n])|\$[\w{(]', literal, data.decode(errors="replace"))


def _brace_alternatives(masked: str) -> list[str]:
    if "{" not in masked or not ("," in masked or ".." in masked):
        return [masked]
    if len(masked) > 1000 or re.search(r"\{[^}]*\{", masked):
        return [UNKNOWN]
    import bracex  # few commands need it

    try:
        return bracex.expand(masked, keep_escapes=True, limit=_MAX_FIELDS)
    except (ValueError, bracex.ExpansionLimitException):
        return [UNKNOWN]
