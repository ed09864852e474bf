"""The check `commit`: secrets, conflict markers and other people's work in it, and a subject out of style."""

import os
import re
from collections import Counter
from functools import cache
from typing import Any

import re2

from ways.base.paths import real_path
from ways.checks import uncommitted, wording
from ways.checks.call import Call
from ways.checks.repository import GitCommand, Repository, git_command, is_within
from ways.checks.tally import Tally
from ways.checks.uncommitted import Change, Committed
from ways.journal import versions

_MOST_FILES = 10_000  # that can be read in the time
_MOST_MEGABYTES = 50
_MOST_MOVED = 20  # deleted files in which a suspect line is looked for

_SAMPLE_TEXT = re.compile(rb"[A-Z0-9]EXAMPLE|:(password|PASSWORD)@|x{12}|X{12}")
_MARKERS = (b"<<<<<<< ", b">>>>>>> ")

_TYPED = "Conventional Commits, `type(scope): summary`"
_AREA = "`area: summary`"
_TICKET = "a ticket key first, taken from the branch or the task and never invented"
_LOWER = "a plain lower-case subject, no prefix"
_PLAIN = "a plain capitalised subject, no prefix"
_STYLES = {
    _TYPED: r"(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: ",
    _TICKET: r"[\[(]?[A-Z][A-Z0-9]+-[0-9]+",
    "an emoji first": r":[a-z_]+:|[\u2000-\u2fff\U0001f000-\U0001ffff]",
    "`[area] summary`": r"\[[^\]]+\]",
    _AREA: r"[^ :]+(, [^ :]+)*: ",
    _LOWER: r"[a-z]",
    _PLAIN: r"",
}
_FAMILIES = {_TYPED: _AREA, _LOWER: _PLAIN}
_GENERATED = re.compile(r"(fixup|squash|amend)! |(Merge|Revert|Reapply) |Initial commit")


def look(tally: Tally) -> None:
    git = git_command(tally.call.command)
    if commit := uncommitted.committed_by(tally.call):
        _report_files(tally, commit, git.has("--amend"))
        _report_subject(tally, commit.checkout, _subject(tally.call, git))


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


def _report_subject(tally: Tally, checkout: Repository, subject: str) -> None:
    if not subject or _GENERATED.match(subject):
        return
    rows = (checkout.ask("log", "-n30", "--no-merges", "--format=%an%x00%s", "HEAD", "--") or "").split("\n")
    logged = [row.partition("\0") for row in rows if row]
    subjects = [text for author, _, text in logged if "[bot]" not in author and not _GENERATED.match(text)]
    if convention := _broken_convention(subject, subjects):
        line = f"The message {wording.code(subject)} breaks this log's convention: {convention}."
        tally.add(line, [f"message {subject} in {checkout.top}"])


def _subject(call: Call, git: GitCommand) -> str:
    """Empty if the command does not settle it."""
    message, file = next(iter(git.arguments.values("-m", "--message")), ""), git.value("-F", "--file")
    if git.has("--fixup", "--squash"):
        return ""
    if file == "-":
        message = call.command.stdin
    elif file and git.folder and all(one.program == "git" for one in call.earlier):  # none may be writing it
        path = real_path(os.path.join(git.folder, file))
        if is_within(path, real_path(call.event.project.checkout)):
            message = (versions.content_of(path) or b"").decode("utf-8-sig", errors="replace")
    return next(iter((message or "").strip().splitlines()), "")


def _style(subject: str) -> str:
    return next(name for name, start in _STYLES.items() if re.match(start, subject))


def _broken_convention(subject: str, logged: list[str]) -> str | None:
    """The log has one if nine in ten of at least five subjects keep to it. Case alone breaks none."""
    if len(logged) < 5:
        return None
    styles, own = Counter(map(_style, logged)), _style(subject)
    family, count = Counter(_FAMILIES.get(style, style) for style in styles.elements()).most_common(1)[0]
    if count * 10 < len(logged) * 9 or family == _FAMILIES.get(own, own):
        return None
    if family == _PLAIN and (own != _TYPED or styles[_TYPED]):
        return None
    return styles.most_common(1)[0][0]
