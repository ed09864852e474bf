"""The door through which git reads a repository that nobody has vetted."""

import errno
import os
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ways.base import git, git_view, process

READS = (
    "status --porcelain",
    "diff",
    "diff --submodule=diff HEAD",
    "describe --always --dirty",
    "log -p --show-signature",
    "ls-files --recurse-submodules",
    "grep --recurse-submodules --textconv 1",
    "cat-file --filters HEAD:a",
    "cat-file --textconv HEAD:a",
    "blame a",
    "for-each-ref",
    "check-ignore a",
    "mine",
)
PROGRAM_KEYS = (
    *("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.x.command"),
    *("diff.external", "core.pager", "gpg.program", "core.sshCommand", "remote.origin.uploadpack"),
)


@pytest.fixture
def trap(box):
    ran = box.root / "ran"
    program = box.write(box.root / "trap", f'#!/bin/sh\necho "$*" >> {ran}; exit 1\n')
    program.chmod(0o755)
    yield str(program)
    assert not ran.exists()


def repository(box, folder):
    box.write(folder / ".gitattributes", "* filter=x diff=x\n")
    box.write(folder / "a", "1\n")
    box.write(folder / "b", "1\n")
    box.git("init", "-q", cwd=folder)
    box.git("add", "-A", cwd=folder)
    box.git("commit", "-qm", "Start", cwd=folder)
    box.write(folder / "a", "2\n")
    os.utime(folder / "b", (0, 0))  # git diff then wants to write the index


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def settle():
    time.sleep(0.05)  # a file that has only just changed is never taken for unchanged


@pytest.mark.parametrize("place", [".git/config", "included", ".git/config.worktree", "sub/.git/config"])
def test_no_setting_starts_a_program_and_nothing_is_written(box, trap, place):
    repository(box, box.project / "sub")
    box.write(".gitmodules", '[submodule "sub"]\npath = sub\nurl = ./sub\nignore = none\n')
    repository(box, box.project)
    box.git("config", "submodule.sub.active", "true")
    box.git("config", "include.path", "../included")
    box.git("config", "extensions.worktreeConfig", "true")
    box.git("remote", "add", "origin", ".")
    for key in PROGRAM_KEYS:
        box.git("config", "--file", place, key, trap)
    box.git("config", "--file", place, "alias.mine", f"!{trap}")
    for top in (box.project, box.project / "sub"):
        (top / ".git/hooks").mkdir(exist_ok=True)
        (top / ".git/hooks/post-index-change").symlink_to(trap)
    before = snapshot(box.project)
    for top in (box.project, box.project / "sub"):
        for words in READS:
            git.run(top, *words.split())
        listed = git.run(top, "diff", "--name-only")
        assert (listed.stdout, listed.stderr) == ("a\n", "")
    assert snapshot(box.project) == before
    assert "not allowed" in git.run(box.project, "fetch").stderr


def test_git_is_never_found_in_the_project(box, trap, monkeypatch):
    repository(box, box.project)
    (box.project / "bin").mkdir()
    (box.project / "bin/git").symlink_to(trap)
    (box.project / "out").symlink_to(box.root / "elsewhere")
    box.write(box.root / "elsewhere/git", Path(trap).read_text()).chmod(0o755)
    (box.root / "in").symlink_to(box.project / "bin")
    entries = ("", "bin", box.project / "bin", box.project / "out", box.root / "in", os.environ["PATH"])
    monkeypatch.setenv("PATH", ":".join(map(str, entries)))
    monkeypatch.chdir("/")
    assert git.run(box.project / "bin", "log", "--format=%s").stdout == "Start\n"


def test_a_warm_run_is_one_process_until_a_config_changes(box, monkeypatch):
    repository(box, box.project)
    box.git("config", "include.path", "later")
    settle()
    git.run(box.project, "status")
    started, run = [], process.run
    monkeypatch.setattr(process, "run", lambda argv, **options: started.append(argv) or run(argv, **options))
    assert git.run(box.project, "config", "user.name").stdout == ""
    assert len(started) == 1
    for name, path in enumerate((box.home / ".gitconfig", ".git/later")):
        box.write(path, f"[user]\nname = {name}\n")
        settle()
        assert git.run(box.project, "config", "user.name").stdout == f"{name}\n"


def test_a_repository_that_appears_later_is_noticed(box):
    assert git.run(box.project, "status").code == 128
    repository(box, box.project)
    inner = box.write("inner/a", "").parent
    settle()
    assert git.run(inner, "rev-parse", "--show-toplevel").stdout == f"{box.project}\n"
    box.git("init", "-q", cwd=inner)
    assert git.run(inner, "rev-parse", "--show-toplevel").stdout == f"{inner}\n"


def test_names_and_contents_come_back_exactly(box):
    folder = box.project / "two\nlines"
    box.write(folder / "binary", b"\xff\x00\xfe")
    repository(box, folder)
    assert os.fsencode(git.run(folder, "cat-file", "blob", "HEAD:binary").stdout) == b"\xff\x00\xfe"


def test_views_are_private_bounded_and_made_again_when_they_go(box, monkeypatch):
    monkeypatch.setattr(git_view, "MOST_VIEWS", 3)
    repository(box, box.project)
    for number in range(5):
        box.git("config", "user.name", str(number))
        git.run(box.project, "status")
    views = box.state / "git-views"
    assert len(list(views.iterdir())) == 3
    assert box.state.stat().st_mode & 0o077 == 0
    shutil.rmtree(views)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: git.run(box.project, "diff", "--name-only").stdout, range(8)))
    assert results == ["a\n"] * 8


@pytest.mark.parametrize(("error", "code"), [(errno.EROFS, 0), (errno.ENOSPC, None)])
def test_only_a_sandbox_puts_a_view_in_the_temp_folder(box, monkeypatch, error, code):
    repository(box, box.project)
    temp, mkdir = box.root / "tmp", os.mkdir
    temp.mkdir()

    def refusing(path, *rest):
        if Path(path).is_relative_to(box.home):
            raise OSError(error, os.strerror(error))
        mkdir(path, *rest)

    monkeypatch.setattr(os, "mkdir", refusing)
    monkeypatch.setattr(tempfile, "tempdir", str(temp))
    assert git.run(box.project, "status").code == code
    assert any(temp.iterdir()) == (code == 0)
