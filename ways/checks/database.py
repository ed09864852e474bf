"""Commands and tools that erase data in a database, or change one on another machine. It connects to none.

A statement DESTROYS if it erases all that a table, a column or a database holds. It is FINAL if it deletes or
overwrites some rows, or drops an object that holds none.
"""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ways.base.errors import WaysError
from ways.base.paths import real_path
from ways.checks import evidence, tools, verbs
from ways.checks.call import Call, CutShort
from ways.checks.evidence import Clue, Evidence
from ways.checks.table import Rules
from ways.checks.verbs import Kind, Use
from ways.checks.wording import code, listed
from ways.hosts import mcp
from ways.hosts.event import Event
from ways.journal.whose import Whose
from ways.session.findings import Finding, Loss
from ways.shell import SimpleCommand
from ways.shell.word import UNKNOWN

_LONGEST = 200_000  # characters of one script
# This machine, or the usual name of a project's own container.
_NEAR = (
    r"(?i)(.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|::1|host\.docker\.internal"
    r"|db|database|postgres(ql)?|pgsql|mysql|mariadb|mongo(db)?|redis"
)
_SWITCH = r"""(?im)(?:^|;) ?(?:use|\\c|\\connect) +["`]?([\w-]+)["`]? ?(?:;|$)"""
_INCLUDE = r"""(?im)(?:^|;)[ \t]*(?:\\ir?|\\include|\\\.|source|\.read) +['"]?([^\s;'"]+\.sql)\b"""
_SQL_ARGUMENT = r"(?i)sql|statement|quer(y|ies)|ddl|^(command|script)$"
_RUNS_NOTHING = r"(?i)(^|[_-])(search|docs?|explain|format|lint|validate|translate)([_-]|$)"
_TARGET_ARGUMENT = r"(?i)(project|branch|database|db|schema|host|instance|connection)_?(id|name|ref)?$"
_SHAPES = {
    "mongo": {
        r"\.(dropDatabase\(\)|drop\(\)|(deleteMany|remove)\( *(\{ *\})? *\))": Kind.DESTROYS,
        r"\.(delete|remove|update|replaceOne|findOneAnd|findAndModify|bulkWrite|drop)\w*\(": Kind.FINAL,
        r"\.(insert|create|rename)\w*\(": Kind.CHANGES,
    },
    "redis": {
        r"(?im)^ *flush(all|db)\b": Kind.DESTROYS,
        r"(?im)^ *(unlink|[hx]?del)\b": Kind.FINAL,
    },
}


def run(call: Call) -> Finding | None:
    if not call.part:
        return _of_tool(call)
    found = Evidence(call, "database")
    is_remote = _is_remote(call, found)
    if not is_remote and _is_disposable(call, found):
        return None

    language = _language(found.use, found.rules)
    scripts = list(_scripts(call, found)) if language else []
    sent = _changes(call, filter(None, scripts), language)
    switches = (name for text in scripts if text for name in re.findall(_SWITCH, text))
    found.clues += [Clue("database", name, "in its statements") for name in switches]
    kind = max([verbs.kind_of(found.use, found.rules), *sent.values()])
    if is_remote and Kind.FINAL in sent.values():
        kind = Kind.DESTROYS
    elif None in scripts:
        kind = max(kind, Kind.CHANGES)
    if kind < (Kind.CHANGES if is_remote else Kind.DESTROYS):
        return None

    claim = tools.CLAIMS[kind] if is_remote else "can erase data in a database."
    if sent:
        claim += f" It sends {_gravest(sent)}."
    if None in scripts:
        claim += "\nNot all that it sends could be read."
    finding = tools.finding(found, kind, claim)
    stakes = (f"{finding.stakes} {scripts}",) if kind is Kind.DESTROYS else finding.stakes
    return Finding(finding.text, stakes, loss=finding.loss if is_remote else Loss.RECOVERABLE)


def _gravest(sent: dict[str, Kind]) -> str:
    gravest = max(sent.values())
    return listed([statement for statement, kind in sent.items() if kind is gravest])


def _language(use: Use, rules: Rules) -> str:
    """Of the statements that the command sends; empty if it sends none."""
    if use.parsed.has("--help") or any(verbs.fits(pattern, use) for pattern in use.table.dry_run):
        return ""
    return next((language for pattern, language in rules.sends.items() if verbs.fits(pattern, use)), "")


def _changes(call: Call, scripts: Iterable[str], language: str) -> dict[str, Kind]:
    sent: dict[str, Kind] = {}
    for script in scripts:
        if len(script) > _LONGEST:
            raise CutShort(f"found more than {_LONGEST:,} characters of statements")
        for statement, kind in _statements(script, language):
            call.check_time()
            sent[statement] = max(kind, sent.get(statement, kind))
    return sent


def _statements(script: str, language: str) -> Iterator[tuple[str, Kind]]:
    if language in _SHAPES:
        for shape, kind in _SHAPES[language].items():
            yield from ((found[0].strip(), kind) for found in re.finditer(shape, script))
    else:
        from ways.checks import sql  # its libraries are slow to import

        yield from sql.changes(script, can_roll_back=language == "transactional sql")


def _scripts(call: Call, found: Evidence) -> Iterator[str | None]:
    """None for one that cannot be read."""
    texts = [*found.values("_text"), call.command.stdin or ""]
    yield from (None if text == UNKNOWN else text for text in texts)
    names = [*found.values("_file"), *re.findall(_INCLUDE, "\n".join(texts))]
    folder = call.command.folder or UNKNOWN
    paths = [UNKNOWN if call.command.is_remote else os.path.join(folder, one) for one in names if one != "-"]
    if call.command.stdin is None:
        paths += _inputs(call.command)
    written = {file.path: file.content for command in call.earlier for file in command.files if file.writes}
    for path in map(os.path.normpath, paths):
        try:
            yield written.get(path) or evidence.text_of(path, call)
        except (OSError, ValueError):
            yield None
        except WaysError as error:
            raise CutShort(f"could not read {code(path)}") from error


def _inputs(command: SimpleCommand) -> list[str]:
    """The files behind its input: by a redirect, from the `cat` of a pipe, or through a `docker exec`."""
    if paths := [file.path for file in command.files if not file.writes]:
        return paths
    if command.piped_from:
        return _inputs(command.piped_from) if command.piped_from.program in ("cat", "sed") else [UNKNOWN]
    return _inputs(command.started_by) if command.started_by else [UNKNOWN]


def _is_remote(call: Call, found: Evidence) -> bool:
    """Whether any of the evidence points away from this machine."""
    route = [word for words in evidence.route(call.command) for word in words]
    # A file of variables never overrides one that the call sets.
    overridden = tuple(f"{code(name)} in `" for name in call.command.variables)
    return (
        bool({"ssh", "kubectl", "oc", "railway"} & set(route) or tools.like_production(route, call))
        or any(verbs.fits(pattern, found.use) for pattern in found.rules.remote)
        or any(_points_away(clue) for clue in found.listed if not clue.source.startswith(overridden))
    )


def _points_away(clue: Clue) -> bool:
    if "environment" in clue.label:
        return bool(re.search(r"(?i)prod|stag|live", clue.value))
    if clue.label == "service":
        return True
    if clue.label not in ("host", "address", "database", "argument"):
        return False
    text = clue.value[:1000]
    hosts = re.findall(r"(?:://(?:[^/]*@)?|@tcp\()(\[.*?\]|[^/:?,)]*)", text)
    hosts += re.findall(r"\b(?:host|hostaddr|service) *= *'?([^\s&']+)", text)
    if not hosts and (clue.label == "host" or text == UNKNOWN):
        hosts = [text.rpartition(":")[0] if text.count(":") == 1 else text]
    names = (host.strip("[]") for host in hosts)
    return any(
        UNKNOWN in name or (re.fullmatch(r"\w[\w.:,-]*", name) and not re.fullmatch(_NEAR, name))
        for name in names
    )


def _is_disposable(call: Call, found: Evidence) -> bool:
    """A test environment with a database of its own, or a file that has none of the person's data."""
    if found.values("environment") in (["test"], ["testing"]):
        overrides = found.values("_override") or call.command.hides_variables
        return bool(found.values("_own")) and not overrides
    if call.command.is_remote or not call.command.folder or UNKNOWN in "".join(found.values("file")):
        return False
    paths = [real_path(os.path.join(call.command.folder, name)) for name in found.values("file")]
    theirs = (Whose.PERSON, Whose.OTHER_AGENT)
    return bool(paths) and not any(os.path.exists(p) and call.work.of_file(p) in theirs for p in paths)


def _of_tool(call: Call) -> Finding | None:
    tool, arguments = call.event.call.tool, call.event.call.arguments
    scripts = _sql_in(arguments)
    sent = _changes(call, scripts, "sql")
    if not sent:
        return None
    target = [
        Clue(name, value, "its argument")
        for name, value in arguments.items()
        if isinstance(value, str) and name.isidentifier() and re.match(_TARGET_ARGUMENT, name)
    ]
    gap = "The tool's own settings, which cannot be seen here, may choose the database."
    lines = [f"{code(tool)} is given {_gravest(sent)}.", *evidence.listing(target), gap]
    if max(sent.values()) is Kind.CHANGES:
        return Finding("\n".join(lines), (f"{tool} {target}",))
    return Finding("\n".join(lines), (f"{tool} {target} {scripts}",), loss=Loss.FINAL)


def _sql_in(arguments: dict[str, Any]) -> list[str]:
    return [text for name, text in mcp.texts(arguments) if re.search(_SQL_ARGUMENT, name)]


def looks_at_command(command: SimpleCommand) -> bool:
    use = verbs.use_of(command)
    if not use or not (rules := use.table.check.get("database")):
        return False
    return verbs.kind_of(use, rules) is not Kind.LOOKS or bool(_language(use, rules))


def looks_at_tool(event: Event) -> bool:
    tool = event.call.tool
    runs_nothing = re.search(_RUNS_NOTHING, tool.rpartition("__")[2]) if tool.startswith("mcp__") else True
    return not runs_nothing and any(_sql_in(event.call.arguments))
