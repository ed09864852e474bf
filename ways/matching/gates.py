"""`scope:` and `when:`, which stand behind every kind of trigger."""

import os

from ways.base import branch
from ways.base.paths import real_path
from ways.base.project import Project
from ways.catalog import conditions
from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.hosts.event import Event
from ways.matching import states
from ways.matching.match import Miss


def in_scope(way: Way, config: Config, scopes: tuple[str, ...]) -> bool:
    return any(scope in scopes for scope in way.gates.scope or config.default_scope)


def miss(way: Way, event: Event, config: Config, scopes: tuple[str, ...], notices: list[str]) -> Miss | None:
    if not in_scope(way, config, scopes):
        return Miss(way, "out of scope", f"its scope is {', '.join(way.gates.scope or config.default_scope)}")
    failed = failed_condition(way, event.project, notices)
    return Miss(way, "when failed", failed) if failed else None


def failed_condition(way: Way, project: Project, notices: list[str]) -> str | None:
    """Why the way's `when` does not hold. What the person should know is added to `notices`."""
    when = way.gates.when
    if not when:
        return None
    if when.project and not _is_one_of(project, when.project):
        return f"the project is not {' or '.join(when.project)}"
    root = project.checked_out(way.layer.under)
    if when.file_exists and not states.first_existing(way, when.file_exists, root, notices):
        return f"the project has no {' or '.join(when.file_exists)}"
    if when.branch:
        name = branch.current(root)
        if not name or not any(conditions.branch_pattern(source).matches(name) for source in when.branch):
            return f"the branch is {name or 'none'}, not {' or '.join(when.branch)}"
    return None


def _is_one_of(project: Project, paths: tuple[str, ...]) -> bool:
    folders = set(map(real_path, project.folders))
    expanded = map(os.path.expanduser, paths)
    return any(os.path.isabs(path) and real_path(path) in folders for path in expanded)
