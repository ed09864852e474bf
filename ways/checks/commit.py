"""The check `commit`: secrets, conflict markers and other people's work in it, and a subject out of style."""

import os
import re
from functools import cache
from typing import Any

import re2

from ways.checks import commit_message, committed, wording
from ways.checks.committed import Committed
from ways.checks.git_command import git_command
from ways.checks.tally import Tally
from ways.checks.uncommitted import Change
from ways.journal import versions

_MOST_FILES = 10_000  # that can be read in the time
_MOST_MEGABYTES = 50
_MOST_MOVED = 20  # deleted files in which a suspect line is looked for

_SAMPLE_TEXT = re.compile(rb"[A-Z0-9]EXAMPLE|:(password|PASSWORD)@|x{12}|X{12}")
_MARKERS = (b"<<<<<<< ", b">>>>>>> ")


def look(tally: Tally) -> None:
    git = git_command(tally.call.command)
    if commit := committed.committed_by(tally.call):
        _report_files(tally, commit, git.has("--amend"))
        commit_message.report(tally, commit.checkout, commit_message.subject_of(tally.call, git))


def _report_files(tally: Tally, commit: Committed, amends: bool) -> None:
    listing = ("diff-tree", "-r", "--root", "--name-only", "--no-commit-id", "--diff-filter=d", "HEAD")
    amended = commit.checkout.paths(*listing) if amends else []
    changes = dict.fromkeys(amended, Change("M", "M")) | commit.files
    files = {path: change for path, change in changes.items() if change.staged != "D"}
    would = f"This commit {'would' if commit.is_sure else 'may'}"
    named = list(filter(wording.is_named_like_a_secret, files))
    tally.add_files(f"{would} include a file named like a secret", named)
    _report_others_work(tally, commit)
    if len(files) > _MOST_FILES:
        tally.gaps.append(f"looked only at names, since over {_MOST_FILES:,} files are new or changed")
        return
    huge = [path for path in files if (found := versions.of(path)) and found.size > _MOST_MEGABYTES << 20]
    if huge:
        names = wording.listed(tally.call.shown(sorted(huge)), 3)
        tally.gaps.append(f"did not read files over {_MOST_MEGABYTES} MB: {names}")
    secrets: list[str] = []
    markers: list[str] = []
    deleted = [path for path in changes if path not in files][:_MOST_MOVED]
    try:
        for path in files.keys() - huge:
            tally.call.check_time()
            lines = _suspect_lines(_content(commit, path, files[path]))
            if not lines:
                continue
            for old in [path, *deleted]:  # what the history has is not raised again
                lines -= _suspect_lines(_blob(commit, "HEAD^" if amends else "HEAD", old))
            if any(line.startswith(_MARKERS) for line in lines):
                markers.append(path)
            if any(not line.startswith(_MARKERS) for line in lines):
                secrets.append(path)
    finally:
        tally.add_files(f"{would} add what looks like a secret, in", secrets)
        tally.add_files(f"{would} add a conflict marker, in", markers)


def _report_others_work(tally: Tally, commit: Committed) -> None:
    """Where the agent has changed none of the files, it was asked to commit somebody else's."""
    work = tally.call.work
    if not commit.is_sure or not any(map(work.has_touched, commit.files)):
        return
    swept = [path for path, change in commit.files.items() if change.is_restaged and path not in commit.named]
    others = [path for path in swept if versions.of(path) and not work.has_touched(path)]
    for whose in dict.fromkeys(map(work.of_file, others)):
        paths = [path for path in others if work.of_file(path) is whose]
        tally.add_files(f"Along with your changes, this commit would take {whose} unstaged work in", paths)


def _content(commit: Committed, path: str, change: Change) -> bytes:
    if change.unstaged != " ":
        return _blob(commit, "", path)
    uses = (file for command in commit.checkout.call.earlier for file in command.files)
    coming = "".join(f"\n{file.content}" for file in uses if file.path == path).encode(errors="replace")
    return (versions.content_of(path, _MOST_MEGABYTES << 20) or b"") + coming


def _blob(commit: Committed, revision: str, path: str) -> bytes:
    name = path.removeprefix(f"{commit.checkout.top}/")
    return os.fsencode(commit.checkout.ask("cat-file", "blob", f"{revision}:{name}") or "")


def _suspect_lines(content: bytes) -> set[bytes]:
    text = content.replace(b"\0", b"")  # as in UTF-16
    lines = text.split(b"\n") if _suspect().search(text) else []
    return {line.rstrip(b"\r") for line in lines if _suspect().search(line) and not _SAMPLE_TEXT.search(line)}


@cache
def _suspect() -> Any:
    options = re2.Options()
    options.encoding, options.never_capture = re2.Options.Encoding.LATIN1, True
    return re2.compile(f"(?m)^(<<<<<<<|>>>>>>>) |{wording.SECRET.pattern}".encode(), options)
