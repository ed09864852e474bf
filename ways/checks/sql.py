"""What SQL would change. The library cuts it into statements and words; a statement's shape says the rest."""

import re
from collections.abc import Iterable, Iterator

import re2
from sqlparse import tokens
from sqlparse.engine import FilterStack
from sqlparse.sql import Token

from ways.checks.verbs import Kind

Change = tuple[str, Kind]  # the statement is without its strings, so that no value is ever quoted

_NAME = r"[^ ,()]+"
_NAMES = rf"{_NAME}(, {_NAME})*"
_DELETE = rf"DELETE ({_NAMES} )?FROM (ONLY )?{_NAME}( AS)?( {_NAME})?"
_UPDATE = rf"UPDATE (ONLY |IGNORE |OR \w+ )?{_NAME}(( AS)? {_NAME})?(( \w+)? JOIN .*)? SET \S+ ?="
_OBJECT = (
    "(TABLE|DATABASE|SCHEMA|INDEX|VIEW|SEQUENCE|TYPE|DOMAIN|FUNCTION|PROCEDURE|TRIGGER|POLICY|EXTENSION"
    "|ROLE|USER|RULE|EVENT|PUBLICATION|SUBSCRIPTION|SYSTEM|DEFAULT PRIVILEGES)"
)
# The first that fits decides. They ask for enough of the grammar that a sentence does not fit.
_SHAPES = {
    rf"DROP (TABLE|DATABASE|SCHEMA|KEYSPACE|OWNED BY) (IF EXISTS )?{_NAMES}"
    r"($| (CASCADE|RESTRICT|PURGE|SYNC|ON CLUSTER)|( WITH)? ?\()": Kind.DESTROYS,
    rf"TRUNCATE (TABLE )?(ONLY |IF EXISTS )?{_NAMES}($| (CASCADE|RESTRICT|RESTART|CONTINUE))": Kind.DESTROYS,
    r"ALTER TABLE .* DROP COLUMN ": Kind.DESTROYS,
    r"ALTER TABLE .* DROP (CONSTRAINT|DEFAULT|NOT|INDEX|KEY|FOREIGN|PRIMARY|CHECK|IDENTITY)\b": Kind.CHANGES,
    r"ALTER TABLE .* DROP ": Kind.DESTROYS,
    rf"CREATE OR REPLACE (TABLE|DATABASE|SCHEMA) {_NAME}": Kind.DESTROYS,
    rf"({_DELETE}|{_UPDATE}.*) WHERE (TRUE|1|1 ?= ?1)($| RETURNING)": Kind.DESTROYS,
    rf"({_DELETE}( USING .*|( \w+)? JOIN .*)?|{_UPDATE}.*) (WHERE|ORDER BY|LIMIT)\b": Kind.FINAL,
    rf"{_DELETE}($| (RETURNING|USING|JOIN))|{_UPDATE}": Kind.DESTROYS,
    rf"DROP (MATERIALIZED )?{_OBJECT} (CONCURRENTLY )?(IF EXISTS )?{_NAMES}"
    r"($| ?\(| ON | CASCADE)": Kind.FINAL,
    rf"(INSERT|REPLACE|MERGE) (IGNORE |OR \w+ )?INTO {_NAME}"
    r" ?(\(|VALUES|SELECT|WITH|SET|DEFAULT|USING|AS )": Kind.CHANGES,
    rf"(CREATE|ALTER|RENAME) (OR REPLACE )?(UNIQUE |MATERIALIZED |UNLOGGED )?{_OBJECT} ": Kind.CHANGES,
    rf"COPY {_NAME} ?(\(\))? FROM (STDIN|PROGRAM|\?)|LOAD DATA .*INFILE|CALL {_NAME} ?\(": Kind.CHANGES,
    r"GRANT .* TO |REVOKE .* FROM ": Kind.CHANGES,
}
_PATTERNS = {re2.compile(f"(?i){shape}"): kind for shape, kind in _SHAPES.items()}
# What may stand before a statement: a query's named parts, a plan that is measured, a block's words.
_LEAD = re2.compile(
    r"(?i)(?:WITH .*?\(\) |EXPLAIN (?:ANALY[SZ]E|\(\)) |BEGIN |IF .*? THEN |ELSE |FOR .*? LOOP )*"
    r"((?:DELETE|UPDATE|INSERT|MERGE|DROP|TRUNCATE|ALTER|CREATE) .*)"
)
_CLIENT_COMMAND = re.compile(r"^[ \t]*(?:\\(?!copy )|\.[a-z]).*", re.M)
_QUOTED_VALUE = re.compile(r'(?i)((?:=|\bBY|\bPASSWORD) ?)"[^"]*"')
_RUN_BY_MYSQL = re.compile(r"/\*!\d*([^*]*)\*/")


def changes(script: str, *, can_roll_back: bool = False) -> Iterator[Change]:
    """`can_roll_back` if the server can undo every kind of statement."""
    script = _RUN_BY_MYSQL.sub(r"\1", _CLIENT_COMMAND.sub(";", script)).replace("\\copy ", "copy ")
    pending: list[Change] | None = None  # in a transaction
    for statement in FilterStack().run(script):
        words = list(statement.flatten())
        text = "".join(map(_spelled, words)).strip(" ;").upper()
        if can_roll_back and re.match(r"BEGIN( TRANSACTION| WORK)?$|START TRANSACTION", text):
            pending = pending or []
        elif text in ("ROLLBACK", "COMMIT", "END"):
            yield from () if text == "ROLLBACK" else pending or ()
            pending = None
        elif pending is None:
            yield from _of_statement(words)
        else:
            pending += _of_statement(words)
    yield from pending or ()


def _of_statement(words: list[Token]) -> Iterator[Change]:
    outer, *inner = _levels(words)
    verb = outer.partition(" ")[0].upper()
    if verb == "DO":
        for body in (word.value for word in words if word.ttype is tokens.Literal):
            for part in body.split("$", 2)[2].rsplit("$", 2)[0].split(";"):
                yield from changes(part)
    if verb == "EXPLAIN" and not any(word.value.upper() in ("ANALYZE", "ANALYSE") for word in words):
        return
    for text in (outer, *inner) if verb == "WITH" else (outer,):
        lead = _LEAD.match(text)
        text = lead[1] if lead else text
        if kind := next((kind for shape, kind in _PATTERNS.items() if shape.match(text)), None):
            yield _QUOTED_VALUE.sub(r"\1?", text).replace("()", "(...)"), kind


def _levels(words: Iterable[Token]) -> list[str]:
    """The statement with its brackets emptied, and then what each pair held."""
    open_levels: list[list[str]] = [[]]
    closed = []
    for word in words:
        if word.value == ")" and len(open_levels) > 1:
            closed.append(open_levels.pop())
        open_levels[-1].append(_spelled(word))
        if word.value == "(":
            open_levels.append([])
    texts = ("".join(level).rstrip("; ").replace(",", ", ") for level in (*open_levels, *closed))
    return [" ".join(text.split()).replace(" ,", ",") for text in texts]


def _spelled(word: Token) -> str:
    if word.is_whitespace or word.ttype in tokens.Comment:
        return " "
    if word.ttype in tokens.String.Single or word.ttype is tokens.Literal:
        return "?"
    if word.value[0] in '"`[' and not re.fullmatch(r".[\w.-]+.", word.value):
        return "?"  # to MySQL it may be a string
    return str(word.value)
