"""`scope:` and `when:`, which stand behind every kind of trigger."""

import os
import re
from fnmatch import fnmatchcase

from ways import branch, worktree
from ways.catalog.config import Config
from ways.catalog.regex import compile_regex, utf8
from ways.catalog.way import Way, When
from ways.errors import WaysError
from ways.event import Event
from ways.matching import states
from ways.matching.match import Miss


def in_scope(way: Way, config: Config, scopes: tuple[str, ...]) -> bool:
    return any(scope in scopes for scope in way.scope or config.default_scope)


def miss(way: Way, event: Event, config: Config, scopes: tuple[str, ...]) -> Miss | None:
    if not in_scope(way, config, scopes):
        return Miss(way, "out of scope", f"its scope is {', '.join(way.scope or config.default_scope)}")
    failed = failed_condition(way.when, event) if way.when else None
    return Miss(way, "when failed", failed) if failed else None


def failed_condition(when: When, event: Event) -> str | None:
    if when.project:
        wanted = [os.path.expanduser(path) for path in when.project]
        if os.path.realpath(event.project) not in [
            os.path.realpath(path) for path in wanted if path[0] == "/"
        ]:
            return f"the project is not {' or '.join(when.project)}"
    root = worktree.root(event.project, event.cwd)
    if when.file_exists and not states.first_existing(root, when.file_exists):
        return f"the project has no {' or '.join(when.file_exists)}"
    if when.branch:
        name = branch.current(root)
        if not name or not any(_names_branch(pattern, name) for pattern in when.branch):
            return f"the branch is {name or 'none'}, not {' or '.join(when.branch)}"
    return None


def _names_branch(pattern: str, branch: str) -> bool:
    """A name, a glob or a regex; a regex with no anchor of its own must match the whole name."""
    if not re.search(r"[\^$|\\]|\.[*+]", pattern):
        return any(fnmatchcase(branch, glob.strip()) for glob in pattern.split(","))
    try:
        anchored = pattern if pattern[0] == "^" or pattern[-1] == "$" else f"^(?:{pattern})$"
        return compile_regex(anchored).span(utf8(branch)) is not None
    except WaysError:
        return False
