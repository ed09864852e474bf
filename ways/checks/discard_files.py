"""The check `discard`: the work in the files that a command deletes or writes over."""

import os
import re
from collections.abc import Iterator
from functools import cache

from ways.base import places, worktree
from ways.base.paths import real_path
from ways.checks import repository, targets, uncommitted, wording
from ways.checks.call import Call
from ways.checks.repository import Repository, is_within
from ways.checks.tally import Tally
from ways.checks.targets import Target, Targets
from ways.hosts.event import Event
from ways.journal import survival, versions
from ways.journal.whose import Whose
from ways.session.findings import Loss
from ways.shell import SimpleCommand

_SYSTEM = re.compile(
    r"/(bin|boot|etc|lib|opt|sbin|srv|usr|var|Applications|Library|System|private(/etc|/var)?)"
)
_TEMPORARY = re.compile(r"(/private)?(/tmp|/var/tmp|/var/folders/[^/]+/[^/]+/[^/]+|/dev/shm)/[^/]+")
_MAKES_SCRATCH = re.compile(r"mktemp|TMPDIR|env:TE?MP|/tmp/|/var/folders/")
_MOST_PATHSPECS = 200  # git is quicker to look at everything than to match more
_HISTORY = re.compile(r"(.*)/\.git(/objects|/refs)?")


def looks_at_command(command: SimpleCommand) -> bool:
    return not command.is_remote and (command.program.lower() in targets.PROGRAMS or bool(command.emptied))


def looks_at_tool(event: Event) -> bool:
    """In a patch that also edits, nothing tells which of the files are written whole."""
    return "Write" in event.call.tool_names and "Edit" not in event.call.tool_names


def look(tally: Tally) -> None:
    call, command = tally.call, tally.call.command
    if not call.part:
        written = [Target(real_path(file.path), text=file.content) for file in command.files]
        report(tally, call.event.call.tool, Targets(written))
        return
    report(tally, "The redirect", targets.written(command, command.emptied))
    found = targets.of(command, call.event.call.dialect == "powershell")
    if command.program == "rm" and None in command.words:
        found = _with_those_of_find(call, found)
    report(tally, wording.code(command.program), found)


def _with_those_of_find(call: Call, own: Targets) -> Targets:
    """Through `-exec`, `xargs` or a substitution. Whatever stands between the two may leave some out."""
    finds = [one for one in call.earlier[-2:] if one.program == "find"]
    if not finds:
        return own
    found = targets.found_by(finds[-1], with_contents=own.has_unknown_tree)
    found.found = own.found + found.found
    found.is_sure &= finds[-1] is call.earlier[-1]
    return found


def report(tally: Tally, subject: str, aimed: Targets) -> None:
    call = tally.call
    if aimed.has_unknown_tree and not _MAKES_SCRATCH.search(call.event.call.command):
        tally.add_unknown(f"What {subject} would delete is unknown: the command does not spell out the path.")
    would = f"{subject} {'would' if aimed.is_sure else 'may'}"
    present = [target for target in aimed.found if os.path.lexists(target.path)]
    deleted = [target for target in present if target.deletes]
    replaced = [target for target in present if not target.deletes and not _is_spared(call, target)]
    if _report_vital(tally, would, [target for target in deleted if not target.takes]):
        return
    for effect, chosen in ((f"{would} delete", deleted), (f"{would} overwrite", replaced)):
        sweep = _Sweep(tally, effect, [target for target in chosen if _may_hold_work(call, target.path)])
        tally.add_lost_files(effect, sweep.lost(), sweep.is_named)


def _report_vital(tally: Tally, would: str, deleted: list[Target]) -> bool:
    """What is dangerous to delete whatever it holds."""
    paths = [target.path for target in deleted]
    home, project = real_path(places.home()), real_path(tally.call.event.project.root)
    vital = {"/": "the whole file system", home: "your home folder"}
    for folder, name in vital.items():
        if is_within(folder, *paths) or _is_emptied(folder, deleted):
            tally.add(f"{would} delete {name}: {wording.code(folder)}.", [folder], Loss.FORBIDDEN)
            return True
    for path in paths:
        if is_within(project, path) or _SYSTEM.fullmatch(path):
            name = "this whole project" if is_within(project, path) else "a system folder"
            tally.add(f"{would} delete {name}: {wording.code(path)}.", [path], Loss.FINAL)
            return True
    return False


def _is_emptied(folder: str, deleted: list[Target]) -> bool:
    """As by `rm -rf ~/*`."""
    matched = (os.path.split(target.path) for target in deleted if not target.is_named)
    inside = {name for parent, name in matched if parent == folder}
    return bool(inside) and inside >= {name for name in os.listdir(folder) if not name.startswith(".")}


def _may_hold_work(call: Call, path: str) -> bool:
    """A temporary folder holds none, unless the project or the home folder is in it too."""
    if temporary := _TEMPORARY.match(path):
        homes = (call.event.project.root, call.event.project.checkout, places.home())
        if not any(is_within(real_path(home), temporary[0]) for home in homes):
            return False
    is_own = call.work.of_file(path) is Whose.OWN_THIS_TURN
    return not is_own and not versions.holds_dependencies(path) and not path.startswith(("/dev/", "/proc/"))


def _is_spared(call: Call, target: Target) -> bool:
    """As by `[ -f a ] || cp b a`, or by `sort a > b && mv b a`, which only edits it."""
    if target.path in map(real_path, call.command.missing):
        return True
    made_from = (file for one in call.earlier for file in one.files if not file.writes)
    is_made_here = target.source and any(target.source in map(real_path, one.emptied) for one in call.earlier)
    return bool(is_made_here) and any(real_path(file.path) == target.path for file in made_from)


def _upwards(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


class _Sweep:
    def __init__(self, tally: Tally, effect: str, aimed: list[Target]) -> None:
        self._tally, self._call, self._effect = tally, tally.call, effect
        self._aimed: dict[str, list[Target]] = {}
        for target in aimed:
            self._aimed.setdefault(target.path, []).append(target)
        self._is_all_own = cache(self._holds_only_own_work)
        self._is_dependency = cache(self._is_in_dependencies)

    def lost(self) -> list[str]:
        if not self._aimed:
            return []
        copies = (pair for command in self._call.succeeded for pair in targets.backups(command))
        saved = {source for source, copy in copies if not any(self._around(copy))}
        unsaved = (path for path in self._unrestorable() if saved.isdisjoint(_upwards(path)))
        return list(filter(self._is_lost, unsaved))

    def is_named(self, path: str) -> bool:
        """A folder names its files only if the agent has made them all."""
        tops = [target.path for target in self._around(path) if target.is_named]
        return path in tops or any(map(self._is_all_own, tops))

    def _holds_only_own_work(self, top: str) -> bool:
        own = (Whose.OWN_EARLIER, Whose.OWN_THIS_TURN)
        walked = versions.walk(top, is_ignored=True)
        return all(self._call.work.of_file(path) in own for _, files in walked for path in files)

    def _around(self, path: str) -> Iterator[Target]:
        return (target for folder in _upwards(path) for target in self._aimed.get(folder, ()))

    def _unrestorable(self) -> Iterator[str]:
        by_checkout: dict[str | None, list[str]] = {}
        top_of = cache(repository.top_of)
        for path in self._aimed:
            if history_of := _HISTORY.fullmatch(path):
                self._report_history(history_of[1], path)
            elif "/.git/" not in path:
                top = None if worktree.git_folder(path) else top_of(os.path.dirname(path))
                by_checkout.setdefault(top, []).append(path)
        for top, paths in by_checkout.items():
            if top:
                yield from self._in_checkout(Repository(self._call, top), paths)
            else:
                yield from (file for path in paths for file in self._walked(path, is_ignored=False))

    def _in_checkout(self, checkout: Repository, paths: list[str]) -> Iterator[str]:
        goes_whole = paths == [checkout.top] and any(not one.takes for one in self._around(checkout.top))
        is_narrow = len(paths) <= _MOST_PATHSPECS and checkout.top not in paths
        pathspecs = [f":(top,literal){path.removeprefix(f'{checkout.top}/')}" for path in paths if is_narrow]
        for path, change in uncommitted.unsaved(checkout, pathspecs, uncommitted.IGNORED).items():
            if change.has_work(with_staged=goes_whole):
                yield path
            elif change.staged == "?" or (change.staged == "!" and not versions.is_named_like_output(path)):
                inside = [path] if any(self._around(path)) else [one for one in paths if is_within(one, path)]
                yield from (file for one in inside for file in self._walked(one, change.staged == "!"))
        for inner in checkout.submodules():
            if any(self._around(inner.top)):
                yield from self._in_checkout(inner, [inner.top])

    def _walked(self, top: str, is_ignored: bool) -> Iterator[str]:
        if self._is_dependency(os.path.dirname(top)) or (is_ignored and versions.is_named_like_output(top)):
            return
        if os.path.islink(top) or not os.path.isdir(top):
            yield top
            return
        checkouts: list[str] = []
        for folder, files in () if versions.holds_dependencies(top) else versions.walk(top, (), is_ignored):
            self._call.check_time()
            if is_within(folder, *checkouts):
                continue
            if worktree.git_folder(folder):
                checkouts.append(folder)
                self._report_history(folder, f"{folder}/.git")
                yield from self._in_checkout(Repository(self._call, folder), [folder])
            else:
                yield from files

    def _is_in_dependencies(self, folder: str) -> bool:
        if folder == "/" or worktree.git_folder(folder) or folder == str(self._call.event.project.root):
            return False
        return versions.holds_dependencies(folder) or self._is_dependency(os.path.dirname(folder))

    def _report_history(self, top: str, path: str) -> None:
        """That of a linked worktree or a submodule is kept elsewhere."""
        goes = any(one.deletes and (not one.takes or one.takes(f"{path}/HEAD")) for one in self._around(path))
        if goes and os.path.isdir(path) and worktree.git_folder(top):
            commits = Repository(self._call, top).commits("--all", "--not", "--remotes")
            what = f"history in {wording.code(os.path.basename(top))}, which is on no remote"
            self._tally.add_lost_commits(self._effect, what, self._tally.owed(commits, True), Loss.FINAL)

    def _is_lost(self, path: str) -> bool:
        has_text = os.path.isfile(path) and not os.path.islink(path) and os.path.getsize(path) > 0
        return has_text and any(self._takes(target, path) for target in self._around(path))

    def _takes(self, target: Target, path: str) -> bool:
        self._call.check_time()
        if target.takes and not target.takes(path):
            return False
        if target.text is not None:
            return path == target.path and not self._survives(path, target.text.encode(errors="replace"))
        if not target.source:
            return True
        source = target.source + path.removeprefix(target.path)
        if path != target.path and not os.path.lexists(source):
            return False
        return not self._survives(path, versions.content_of(source) or b"")

    def _survives(self, path: str, new: bytes) -> bool:
        """An edit leaves most of the work. A command that has not read the file must leave all of it."""
        work = versions.content_of(path)
        if not work or not new:
            return False
        if self._call.work.is_as_found(path, new):
            return True
        folder, name = os.path.split(path)
        checkout = repository.around(self._call, folder)
        committed = checkout.ask("cat-file", "blob", f":./{name}") if checkout else ""
        share = survival.ALL if self._call.part else survival.MOST
        return survival.survives(work, os.fsencode(committed or ""), new, share)
