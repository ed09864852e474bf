"""Triggers that never fire, always fire, or are written in the wrong language."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ways.base import tree
from ways.base.errors import WaysError
from ways.base.problem import Problem, warning
from ways.catalog.parse import SPELLINGS
from ways.catalog.regex import Regex, Text, advice_for_glob, compile_globs, compile_regex, utf8
from ways.catalog.trigger import REGEX_KEYS, Trigger
from ways.catalog.way import Check, Way, When

_UNRELATED = (b"ok", b"hi", b"try this", b"why", b"jump", b"bad")
_REGEX_ONLY = re.compile(r"[\\^$()|+]|[^/*]\.\*|^\.\*|/\.\*.")
_GLOB_ONLY = re.compile(r"^\*|\*\*|/\*|\*\.\w|\{(?![\d, ]*+\})[^{},]*+,[^{}]*+\}")
_NOT_A_GLOB = re.compile(r"^\^|\$$|\\[.dwsb]|\([^()|]*+\|[^()]*+\)")
_WORDS_WITH_COMMAS = re.compile(r"[\w -]++(?:,[\w -]++)++")
_MEANING = ("description", "vocabulary", "examples")
_NOT_OF_A_CALL = {"pattern", "meaning", "trigger", "output", "reply", "postcheck", "precheck"}
_BEFORE_A_CALL = "it needs a way with commands:, files: or globs:, and without at: or reply:"
_INSTEAD = {"pattern": "use trigger: session-start", "commands": "use tool_name: ^Bash$"}
# Words that are common in requests to a coding agent, and that have other words inside them.
_COMMON = """
    about abstract accept account address already always another application approach archive argument
    assert assign attribute author available background because before between block branch breakpoint
    browser build button callback capital catalog catch change character checkout choose class clean client
    clock combine comment commit compare compile complete component condition configure connect consider
    console constant contain content context continue control convert correct create current database
    decide decode default define delete dependency deploy describe design detail develop dialog different
    digit directory disable discard display document domain double download draft driver duplicate
    dynamic edit element email empty enable endpoint engine environment error event example exception
    execute expect explain export express extend extract failure feature feedback field filter finish
    folder follow format forward framework frustrate function generate global google guide handle happen
    header history ignore image implement import improve include increase index information input insert
    inspect install instead interest interface invalid issue keyword label language latest layout length
    library listen locate login logic machine maintain manage markdown memory message method minimal
    missing module monitor multiple network notebook number object open operation optimize option
    organize output overflow overview package padding parameter parent password perform permission
    platform please pointer possible prefix prepare prevent preview print private problem process product
    profile program project prompt property provide public quick random rapid reaction readme reason record
    redirect redistribute refactor reference register release reload remove rename render replace report
    request require research resolve resource response restart restore result return review rewrite
    runtime sample scale schedule screen script scroll search second section select separate server
    service session setting should signal simple source special specific stable stack staging standard
    start statement storage stream string structure studio submit suggest summary support switch syntax
    system target template terminal thanks thread through timeout timestamp together trace transform
    translate trigger trust understand unique unlock update upgrade upload usage validate value variable
    version warning window without workflow workspace wrapper
""".split()  # noqa: SIM905
_GROUP = re.compile(r"\((?:\?:)?([^()]*)\)")
_SHORT = re.compile(r"[a-z]{1,2}|(?=.*[aeiou])[a-z]{3}")
_MAX_FILES = 200_000
_GAP = "\n/\n"  # stops `.` and `[^/]` alike, so that a match stays within one path

Listing = tuple[bytes, bytes]  # every path, relative and absolute


def check(way: Way) -> Iterator[Problem]:
    triggers = way.triggers
    for key, regexes in triggers.regexes.items():
        for regex in regexes:
            yield from _regex(way, key, regex)
    for glob in filter(is_regex, triggers.globs.sources):
        fix = "put it under files:, or write a glob such as *.py"
        yield error_in(way, "globs", f'"{glob[:80]}" is a regex, not a glob; {fix}')
    if triggers.globs.rules and all(glob.startswith("!") for _, glob in triggers.globs.rules):
        yield error_in(way, "globs", 'every glob starts with "!", so none can match; put "**" before them')
    when = way.gates.when or When()
    for key, globs in (("path", triggers.paths), ("when", when.file_exists)):
        for glob in filter(is_regex, globs):
            yield error_in(way, key, f'"{glob[:80]}" is a regex; write a path, or a glob such as **/*.py')
    for path in when.project:
        if not path.startswith(("/", "~")):
            message = f'project: "{path[:80]}" can match no project; start the path with / or ~'
            yield error_in(way, "when", message)
    if triggers.paths and triggers.named != Trigger.FILE_EXISTS:
        message = "is read only with trigger: file-exists; to fire on files, write globs:"
        yield warning_in(way, "path", message)
    if (way.delivery.hold or way.delivery.hold_each) and not _fires_before_a_call(way):
        yield warning_in(way, "hold", f"there is no call to hold; {_BEFORE_A_CALL}")


def _regex(way: Way, key: str, regex: Regex) -> Iterator[Problem]:
    shown = f'"{regex.source[:80]}"'
    if key in ("files", "reads") and is_glob(regex.source):
        yield error_in(way, key, f"{shown} is a glob, not a regex; {advice_for_glob(regex.source)}")
    elif matches_everything(regex):
        fault = f"{shown} matches everything"
        if not re.fullmatch(r"\^?\.[*+]?\$?", regex.source):
            yield error_in(way, key, f"{fault}; look for a stray | or a part that may be empty")
        elif key in _INSTEAD:
            yield error_in(way, key, f"{fault}; narrow it, or {_INSTEAD[key]}")
        else:
            yield warning_in(way, key, f"{fault}; narrow it unless you mean that")
    elif key in ("pattern", "commands", "tool_name") and _WORDS_WITH_COMMAS.fullmatch(regex.source):
        either = re.sub(r" ?, ?", "|", regex.source)[:80]
        yield warning_in(way, key, f"{shown} needs the commas too; for any one of them write {either}")


def inside_words(way: Way) -> Iterator[Problem]:
    """Keywords that also hit inside unrelated words, as `ui` does in "build"."""
    risky = {}
    for regex in way.triggers.regexes.get("pattern", ()):
        for word in _bare_words(regex.source):
            if around := _word_around(word):
                risky[word] = f'"{word}" (as in "{around}")'
            elif _SHORT.fullmatch(word):
                risky[word] = f'"{word}"'
    if risky:
        key = "keywords" if "keywords" in way.fields else "pattern"
        shown, fix = ", ".join(list(risky.values())[:5]), f"write '\\b{next(iter(risky))}\\b' for the word"
        yield warning(way.path, line(way, "pattern"), f"{key}: hits inside other words with {shown}; {fix}")


def _bare_words(source: str) -> list[str]:
    """The alternatives of a regex that are nothing but letters."""
    if whole := _GROUP.fullmatch(source):
        source = whole[1]
    source = re.sub(r"\\.|\[[^][]*\]", "_", source)
    while _GROUP.search(source):
        source = _GROUP.sub("_", source)
    return [word for word in source.lower().split("|") if re.fullmatch("[a-z]+", word)]


def _word_around(keyword: str) -> str | None:
    """A word that has the keyword after its start. One that begins with it may be meant: `migrat`."""
    for word in _COMMON:
        if keyword in word[1:] and word not in (f"re{keyword}", f"un{keyword}"):
            return word
    return None


def unmatched(way: Way, project_files: Callable[[], Listing | None]) -> Iterator[Problem]:
    """File triggers that match nothing in the project. `project_files` is called only if there are any."""
    has_trigger = way.triggers.globs.rules or way.triggers.regexes.keys() & {"files", "reads"}
    paths = project_files() if has_trigger else None
    if not paths:
        return
    relative, absolute = paths
    fault = "matches no file in this project yet; check the path"
    for key in ("files", "reads"):
        regexes = way.triggers.regexes.get(key, ())
        if _miss_all(regexes, relative) and _miss_all(regexes, absolute):
            written = ", ".join(regex.source for regex in regexes)
            yield warning_in(way, key, f'"{written[:80]}" {fault}')
    for source in way.triggers.globs.sources:
        # One choice in braces that matches is enough, as in `*.{yml,yaml}`.
        choices = [regex for regex, _ in compile_globs((source,)).rules]
        if not source.startswith("!") and not _may_be_elsewhere(source) and _miss_all(choices, relative):
            yield warning_in(way, "globs", f'"{source[:80]}" {fault}')


def _miss_all(regexes: Sequence[Regex], paths: bytes) -> bool:
    """One search of all the paths at once, where a search of each would take seconds in a large project."""
    with suppress(WaysError):
        for regex in regexes:
            pattern = regex.pattern if paths.isascii() else regex.loosened
            by_line = compile_regex("(?m)" + pattern.replace(r"\A", "^").replace(r"\z", "$"))
            if by_line.compiled.search(paths):
                return False
        return bool(regexes)
    return False


def _may_be_elsewhere(glob: str) -> bool:
    """Whether a glob starts at the home folder or at a folder in the file system's root."""
    top = re.match(r"/[^/]+/", glob)
    return glob.startswith("~/") or bool(top and os.path.isdir(top[0]))


def listing(project: Path) -> Listing | None:
    """The project's files; None if there are too many to tell."""
    paths: list[str] = []
    try:
        for folder in tree.walk(project, _MAX_FILES):
            paths += [folder.prefix + child.name for child in folder.files]
            for child in folder.folders:
                if child.name in tree.GENERATED:
                    paths.append(f"{folder.prefix}{child.name}/_")  # stands for whatever is in it
            folder.drop_generated()
            folder.drop_linked_folders()
    except tree.TooLarge:
        return None
    return utf8(_GAP.join(paths)), utf8(_GAP.join(f"{project}/{path}" for path in paths))


def dead(way: Way) -> Iterator[Problem]:
    """A way that nothing can fire. `way` is as the catalog holds it, so a check has its way's triggers."""
    if way.problems:
        return
    if way.scripts.precheck and not _fires_before_a_call(way):
        yield Problem(way.path, 1, f"{way.scripts.precheck.name} never runs; {_BEFORE_A_CALL}")
    handler = "trigger" in way.fields and isinstance(way.fields["trigger"].value, dict)
    if way.written_triggers() or way.scripts.check or handler:
        return
    ways_to_fire = "pattern:, commands:, globs: or trigger:"
    if isinstance(way, Check):
        message = "no live trigger: neither this check nor its way has commands:, files: or globs:; add one"
        yield warning(way.path, 1, message)
    elif tried := [key for key in (*_MEANING, *REGEX_KEYS, "globs", "trigger") if line(way, key) > 1]:
        message = f"no live trigger; add {ways_to_fire}, or description: and vocabulary: to match by meaning"
        yield Problem(way.path, line(way, tried[0]), message)
    else:
        message = f"no live trigger, so only `ways show way {way.id}` shows it; add {ways_to_fire}"
        yield warning(way.path, 1, message)


def _fires_before_a_call(way: Way) -> bool:
    keys = way.written_triggers().keys() - _NOT_OF_A_CALL
    if "pre" not in way.triggers.tool_event:
        keys.discard("tool_name")
    return bool(keys) and not way.delivery.at


def matches_everything(regex: Regex) -> bool:
    return all(regex.span(Text(text)) for text in _UNRELATED)


def is_regex(glob: str) -> bool:
    return bool(_NOT_A_GLOB.search(glob))


def is_glob(regex: str) -> bool:
    return bool(_GLOB_ONLY.search(regex)) and not _REGEX_ONLY.search(regex)


def line(way: Way, key: str) -> int:
    """The line of a key, however it is spelt."""
    spellings = (name for name in way.fields if SPELLINGS.get(name, name.replace("-", "_")) == key)
    return next((way.fields[name].line for name in spellings), 1)


def error_in(way: Way, key: str, message: str) -> Problem:
    return Problem(way.path, line(way, key), f"{key}: {message}")


def warning_in(way: Way, key: str, message: str) -> Problem:
    return warning(way.path, line(way, key), f"{key}: {message}")
