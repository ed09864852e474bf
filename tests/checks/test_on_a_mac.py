"""A Mac's shell, programs and folders. No command here is run."""

import pytest

from tests.checks.repositories import assert_finds, bench

__all__ = ["bench"]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("rm -rf **/drafts", "`a/b/drafts/new.md`"),
        ("rm -rf **/kept", ""),
        ("grm -rf a", "`a/b/drafts/new.md`"),
        ("gfind a -name '*.md' | gxargs grm", "`a/b/drafts/new.md`"),
        ("arch -arm64e rm -rf a", "`a/b/drafts/new.md`"),
        ("arch -arch x86_64 git reset --hard", "`edited`"),
        ("xcrun --sdk macosx git reset --hard", "`edited`"),
        ("/mnt/c/Git/git.exe reset --hard", "`edited`"),
        ('for f in ${(f)"$(x)"}; do echo $f; done; git reset --hard', "`edited`"),
        ("rm -rf /var/folders/ab/cd/T/$name", ""),
    ],
)
def test_a_loss_is_found_under_zsh(bench, monkeypatch, command, said):
    monkeypatch.setenv("SHELL", "/bin/zsh")
    bench.commit(files={"edited": "1", "a/b/kept/old.md": "1"})
    bench.write({"edited": "2", "a/b/drafts/new.md": "work"})
    assert_finds(bench, "discard", command, said, environment={"SHELL": "/bin/zsh"})
