"""The copies, archives and patches that the earlier commands of a call have surely made."""

import os
import re
from collections.abc import Iterator

from ways.base.paths import real_path
from ways.checks import git_command, repository, targets
from ways.checks.call import Call
from ways.checks.repository import Repository
from ways.shell import SimpleCommand


def copies(call: Call) -> Iterator[tuple[str, str]]:
    """Each file or folder, and where its copy is."""
    for command in _succeeded(call):
        program = git_command.program(command)
        if program in ("cp", "mv"):
            yield from targets.copies(command)
        elif program == "tar":
            yield from _archived(command)


def patched(checkout: Repository) -> Iterator[str]:
    """The files whose changes `git diff HEAD` has written to a file. It leaves out binary ones."""
    for command in _succeeded(checkout.call):
        git = git_command.read(command)
        if not git or git.verb != "diff" or git.operands[:1] != ["HEAD"] or git.arguments.options:
            continue
        is_redirected = any(re.match("1?>", word.value) for word in command.written.redirects)
        is_written = is_redirected and any(not path.startswith("/dev/") for path in command.emptied)
        if is_written and git.folder and git.is_settled and repository.top_of(git.folder) == checkout.top:
            listing = ("diff", "--numstat", "-z", "--no-renames", "HEAD", "--", *git.operands[1:])
            rows = (checkout.call.git(git.folder, *listing) or "").split("\0")
            names = [row.split("\t", 2)[2] for row in rows if row[:1].isdigit()]
            yield from checkout.paths("".join(f"{name}\0" for name in names))


def _succeeded(call: Call) -> list[SimpleCommand]:
    return [call.earlier[place] for place in call.command.after_success_of] if call.command else []


def _archived(tar: SimpleCommand) -> Iterator[tuple[str, str]]:
    """Only in its plainest form, since an option can leave files out."""
    words = [word or "-" for word in tar.words[1:]]
    if len(words) < 3 or not tar.folder or any(word.startswith("-") for word in words[1:]):
        return
    mode, archive, *members = (words[0], *(os.path.join(tar.folder, word) for word in words[1:]))
    if re.fullmatch("-?[zjJavp]*c[zjJavp]*f", mode) and not archive.startswith("/dev/"):
        yield from ((repository.own_place(member.rstrip("/")), real_path(archive)) for member in members)
