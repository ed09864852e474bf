"""Whether a commit's subject keeps to the convention of the log."""

import os
import re
from collections import Counter

from ways.base.paths import real_path
from ways.checks import wording
from ways.checks.call import Call
from ways.checks.git_command import GitCommand
from ways.checks.repository import Repository, is_within
from ways.checks.tally import Tally
from ways.journal import versions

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


def report(tally: Tally, checkout: Repository, subject: str) -> None:
    if not subject or _GENERATED.match(subject):
        return
    rows = (checkout.ask("log", "-n30", "--no-merges", "--format=%an%x00%s", "HEAD", "--") or "").split("\n")
    logged = [row.partition("\0") for row in rows if row]
    subjects = [text for author, _, text in logged if "[bot]" not in author and not _GENERATED.match(text)]
    if convention := _broken_convention(subject, subjects):
        line = f"The message {wording.code(subject)} breaks this log's convention: {convention}."
        tally.add(line, [f"message {subject} in {checkout.top}"])


def subject_of(call: Call, git: GitCommand) -> str:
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
