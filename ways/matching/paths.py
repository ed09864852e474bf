"""`files:`, `globs:`, `reads:` and `content:` on a file that is read or written."""

import os
from dataclasses import replace

from ways import worktree
from ways.catalog.regex import utf8
from ways.catalog.way import Way
from ways.event import Event
from ways.matching.index import Index
from ways.matching.match import FRAGMENT, Match, hit


def find(index: Index, event: Event) -> list[Match]:
    relative = _relative(event)
    key = "reads" if event.reading else "files"
    found = [match for path in {relative or event.file, event.file} for match in index.hits(key, path)]
    path = relative or event.file.lstrip("/")
    globbed = {way for way, _ in index.candidates("globs", utf8(path))}
    found += [_glob_hit(way, glob) for way in globbed if (glob := way.globs.match(path))]

    placed = {match.way for match in found}
    written = [
        match
        for match in index.hits("content", event.content)
        if match.way in placed or not (match.way.globs.rules or "files" in match.way.regexes)
    ]
    return written + [
        match for match in found if match.trigger == "reads" or "content" not in match.way.regexes
    ]


def _glob_hit(way: Way, glob: str) -> Match:
    """Only a glob's literal text makes it specific, so `*.rs` ranks above `**/*`."""
    return replace(hit(way, "globs", glob.replace("*", "").replace("/", "")), fragment=glob[:FRAGMENT])


def _relative(event: Event) -> str | None:
    """The file's path under the worktree or project, either of which may be named through a link."""
    roots = (worktree.root(event.project, event.cwd), event.project)
    for resolve in (os.fspath, os.path.realpath):
        file = resolve(event.file)
        for root in roots:
            if file.startswith(prefix := resolve(root).rstrip("/") + "/"):
                return file.removeprefix(prefix)
    return None
