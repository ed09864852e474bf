"""Discarding is held when something would really be lost. No command here is run."""

import os
import time

import pytest

from tests.checks.repositories import assert_finds, bench, finding, findings, stakes
from ways.session.findings import Loss

__all__ = ["bench"]


def check(bench, command, said):
    assert_finds(bench, "discard", command, said)


@pytest.fixture
def dirty(bench):
    ignored = ".env\ndata/\ngenerated/\nnode_modules/\nbuild/\n"
    bench.commit(files={"src/a.py": "1", "src/b.py": "1", "docs/c.md": "1", ".gitignore": ignored})
    bench.write({"src/b.py": "staged"})
    bench.git("add", "-A")
    bench.write(
        {"src/a.py": "2", "notes/new.md": "x", ".env": "A=1", "generated/x": "1", "node_modules/x": "1"}
    )
    bench.write({"empty/x": "", "build/x": "1", "data/shop.db": "1", "../home/paper": "1"})
    return bench


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("git reset --hard", ": `src/a.py`, `src/b.py`\n"),
        ("git reset --hard --help", ""),
        ("git stash; git reset --hard", "`src/a.py`"),
        ("git stash || exit 1; git reset --hard", ""),
        ("git commit -am x; git reset --hard", "`src/a.py`"),
        ("git commit -am x && git reset --hard HEAD~", "`src/a.py`"),
        ("git reset && git checkout -- .", ": `src/a.py`, `src/b.py`\n"),
        ("git checkout src", "`src/a.py`"),
        ("git checkout main", ""),
        ("git checkout -b other", ""),
        ("git checkout --theirs .", "`src/a.py`"),
        ("git checkout -fb x", "`src/a.py`"),
        ("git checkout -fB main HEAD", "`src/a.py`"),
        ("git checkout-index -f -a", ": `src/a.py`\n"),
        ("git read-tree --reset -u HEAD", "`src/b.py`"),
        ("git clean -fde keep", "`notes/new.md`"),
        ("git merge --abort", ""),
        ("git mv -f docs/c.md src/a.py", "`src/a.py`"),
        ("git filter-repo --force --path src", "on no remote"),
        ("rm notes/new.md", "`notes/new.md`"),
        ("rm notes docs/c.md", ""),
        ('for f in notes/*.md; do rm "$f"; done', "`notes/new.md`"),
        ('for d in b*/; do rm -rf "$d"; done', ""),
        ("rm data/shop.db", "`data/shop.db`"),
        ("rm 'not*/*'", ""),
        ("ssh host rm -rf /", ""),
        ('d=$(mktemp -d); rm -rf "$d"', ""),
        ("mv notes/* docs/ && rm -rf notes", ""),
        ("tar czf a.tgz notes/ && rm -rf notes", ""),
        ("zip -qr a.zip notes && rm -rf notes", ""),
        ("[ -f .env ] || cp docs/c.md .env", ""),
        ("if [[ ! -e .env ]]; then echo B=2 > .env; fi", ""),
        ("[ -f .env ] && cp docs/c.md .env", "`.env`"),
        ('f=.env; if [[ ! -e "$f" ]]; then echo new; echo A=1 > $f; fi', ""),
        ("test -f .env || cp docs/c.md .env", ""),
        ("[ -f .env ] || echo none; cp docs/c.md .env", "`.env`"),
        ("[ -f a -a -f .env ] || cp docs/c.md .env", "`.env`"),
        ("[ ! -f .env ] || cp docs/c.md .env", "`.env`"),
        ("[ -f other ] || cp docs/c.md .env", "`.env`"),
        ("git diff > a.patch && git checkout .", ""),
        ("tar czf a.tgz notes; rm -rf notes", "`notes/new.md`"),
        ("tar czf notes/a.tgz notes && rm -rf notes", "`notes/new.md`"),
        ("tar czf a.tgz --exclude '*.md' notes && rm -rf notes", "`notes/new.md`"),
        ("tar xzf a.tgz notes && rm -rf notes", "`notes/new.md`"),
        ("cp notes/new.md docs; rm -rf notes", "`notes/new.md`"),
        ("cp .env data/env && rm -rf .env data", "`.env`"),
        ("cp docs/c.md .env", "overwrite the user's work that git cannot restore: `.env`"),
        ("cp -n docs/c.md .env", ""),
        ("cp .env docs/c.md", ""),
        ("cp -r docs/. notes", ""),
        ("mv docs/c.md notes/new.md", "`notes/new.md`"),
        ("echo B=2 > .env", "`.env`"),
        ("echo B=2 >> .env", ""),
        ("printf 'A=1\\nB=2' > .env", ""),
        ("{ date; date; } > .env", "`.env`"),
        ("date | tee .env", "`.env`"),
        ("sort .env > t && mv t .env", ""),
        ("sed -i s/1/2/ .env", ""),
        ("find . -name '*.md' -delete", ": `notes/new.md`\n"),
        ("find . -type f \\( -name '*.db' -o -name .env \\) -delete", ": `.env`, `data/shop.db`\n"),
        ("find . -maxdepth 1 -name '*.md' -delete", ""),
        ("find . -name '*.md' ! -path './notes/*' -delete", ""),
        ("find . -path ./notes -prune -o -name '*.md' -exec rm {} +", ""),
        ("find . -type d -empty -delete", ""),
        ("find notes -mtime +3 -delete", "may delete"),
        ("rsync -a --delete docs/ notes", ": `notes/new.md`\n"),
        ("rsync -a --delete docs notes", ""),
        ("mkdir none && rsync -a --delete none/ notes", "may delete"),
        ("rsync -a --delete --exclude '*.md' docs/ notes", ""),
        ("rsync -an --delete docs/ notes", ""),
        ("rsync -a docs/ notes", ""),
        ("rsync -a --delete host:docs/ notes", "may delete"),
        ("git stash && git reset --hard", ""),
        ("git stash && git stash pop && git reset --hard", "`src/a.py`"),
        ("git stash push src/a.py && git reset --hard", ": `src/b.py`\n"),
        ("git commit -am x && git reset --hard", ""),
        ("git commit -m x && git reset --hard", ": `src/a.py`\n"),
        ("git add -A && git commit -m x && git reset --hard && git clean -fd", ""),
        ("git checkout -- src/a.py", "`src/a.py`"),
        ("git checkout src/b.py", ""),
        ("git checkout HEAD -- src/b.py", "`src/b.py`"),
        ("git checkout -- docs", ""),
        ("cd src && git checkout .", ": `src/a.py`\n"),
        ("git checkout -f main", "`src/b.py`"),
        ("git switch --discard-changes main", "`src/a.py`"),
        ("git restore src", ": `src/a.py`\n"),
        ("git restore --staged .", ""),
        ("git restore -SW .", "`src/b.py`"),
        ("git clean -fd", ": `notes/new.md`\n"),
        ("git clean -f", ""),
        ("git clean -fdn", ""),
        ("git clean -fd -e notes", ""),
        ("git clean -fd src", ""),
        ("git clean -xfd", ": `.env`, `data/shop.db`, `generated/x`, `notes/new.md`\n"),
        ("git stash -u && git clean -fd", ""),
        ("git stash && git clean -fd", "`notes/new.md`"),
        ("git stash && git stash drop", "`src/a.py`"),
        ("rm -rf src", ": `src/a.py`\n"),
        ("rm -r -f ./not*", "`notes/new.md`"),
        ("rm -rf .env", "`.env`"),
        ("rm -rf docs node_modules empty build build/x missing", ""),
        ("rm -rf data", "`data/shop.db`"),
        ("git rm -rf src", "`src/a.py`"),
        ("git rm -f --cached src/a.py", ""),
        ("source ./setup.sh && git reset --hard", "`src/a.py`"),
        ("find . -name __pycache__ | xargs rm -rf", ""),
        ("find . -name '*.pyc' -exec rm -rf {} +", ""),
        ("find . -name '*.py' | xargs rm -rf", ": `src/a.py`\n"),
        ('rm -rf "$TMPDIR/work"', ""),
        ("rm -rf .git", "on no remote"),
        ("rm -rf ..", "home folder"),
        ("cd src && rm -rf ..", "whole project"),
        ("rm -rf ../home/*", "home folder"),
        ("rm -rf /", "whole file system"),
        ('cd "$(pick)" && git reset --hard', "is unknown"),
        ("git checkout -- $(pick)", "is unknown"),
        ("git --git-dir=x reset --hard", "is unknown"),
        ('rm -rf "$(pick)"/*', "is unknown"),
    ],
)
def test_only_what_would_be_lost_is_named(dirty, command, said):
    check(dirty, command, said)


@pytest.mark.parametrize(
    "command", ["git reset --hard", "git checkout .", "git clean -fdx", "git stash clear"]
)
def test_a_clean_tree_has_nothing_to_lose(bench, command):
    bench.commit(files={"a": "1", "b": "1"})
    (bench.project / "b").unlink()
    check(bench, command, "")


def test_removing_a_link_loses_nothing(dirty):
    (dirty.project / "link").symlink_to(dirty.home)
    check(dirty, "rm -rf link", "")
    check(dirty, "rm -rf link/", "home folder")


def test_outside_git_no_name_makes_a_file_worthless(bench):
    bench.write({"src/a": "1", "out/a": "1", "../home/Papers/a": "1", "../home/.cache/a": "1"})
    check(bench, "rm -rf src out", "`out/a`, `src/a`")
    check(bench, "rm -rf ../home/Papers", "Papers")
    check(bench, "rm -rf ../home/.cache", "")


def test_commits_count_while_nothing_else_has_them(bench):
    bench.commit()
    bench.git("switch", "-qc", "topic")
    bench.commit("Only here", {"a": "1"})
    check(bench, "git reset --hard HEAD~1", "Only here")
    check(bench, "git branch backup && git reset --hard HEAD~1", "")
    check(bench, "git checkout main && git reset --hard main", "")
    bench.git("switch", "-q", "main")
    for command in ("git branch -D topic", "git branch -f topic main", "git checkout -B topic"):
        check(bench, command, "Only here")
    check(bench, "git push origin main && git branch -D topic", "Only here")
    check(bench, "git push origin topic && git branch -D topic", "")
    bench.write({"a": "mine"})
    check(bench, "git reset --hard topic", "overwrite the user's work that git cannot restore: `a`")
    bench.commit("Squashed", {"a": "1", "b": "1"})
    bench.commit("Changed since", {"a": "2"})
    check(bench, "git branch -D topic", "")


def test_plumbing_drops_commits_too(bench):
    bench.commit()
    bench.git("switch", "-qc", "topic")
    bench.commit("Only here", {"a": "1"})
    bench.git("switch", "-q", "main")
    check(bench, "git update-ref -d refs/heads/topic", "Only here")
    check(bench, "git update-ref refs/heads/topic main", "Only here")
    check(bench, "git update-ref refs/heads/main topic", "")
    check(bench, "git reflog expire --expire=now --all", "")
    bench.git("branch", "-D", "topic")
    check(bench, "git reflog expire --expire=now --all", "Only here")
    check(bench, "git reflog expire -n --expire=now --all", "")
    check(bench, "git reflog expire --all", "")


def test_a_stash_counts_until_it_is_applied(bench):
    bench.commit(files={"a": "1"})
    bench.write({"a": "2"})
    bench.git("stash", "push", "-m", "half done")
    check(bench, "git stash drop", "half done")
    check(bench, "git stash clear", "half done")
    check(bench, "git stash drop 1", "")
    check(bench, "git stash apply && git stash drop", "")
    bench.git("stash", "apply")
    check(bench, "git stash drop", "")


def test_a_worktree_is_judged_by_its_own_changes(dirty):
    dirty.git("worktree", "add", "-q", "../other")
    check(dirty, "git worktree remove --force ../other", "")
    dirty.write({"../other/.env": "A=1"})
    check(dirty, "git worktree remove ../other", "/other/.env`")
    dirty.write({"../other/new.py": "1"})
    check(dirty, "git worktree remove -f other", "/other/new.py`\n")
    check(dirty, "rm -rf ../other", "/other/new.py`\n")


def test_work_in_a_submodule_counts_when_the_command_reaches_it(bench):
    top = bench.project
    bench.commit()
    bench.project = top / "libs/sub"
    bench.project.mkdir(parents=True)
    bench.commit(files={"a": "1"})
    bench.project = top
    bench.commit(files={".gitmodules": '[submodule "sub"]\npath = libs/sub\nurl = ./sub\n'})
    bench.git("submodule", "absorbgitdirs")
    bench.write({"libs/sub/a": "2", ".env": ""})
    check(bench, "git reset --hard", "")
    assert "`.env`" in finding(bench, "commit", "git add -A && git commit")
    for command in (
        "git reset --hard --recurse-submodules",
        "git -C libs/sub reset --hard",
        "git submodule foreach git reset --hard",
        "git submodule deinit -f libs/sub",
        "rm -rf libs",
    ):
        check(bench, command, ": `libs/sub/a`")


@pytest.mark.parametrize("command", ["git reset --hard", "cd src && git checkout -- .", "rm -rf src"])
def test_every_changed_file_is_at_stake_and_not_only_those_listed(bench, command):
    names = [f"src/a {number}.py" for number in range(12)]
    bench.commit(files=dict.fromkeys(names, "1"))
    bench.write(dict.fromkeys(names, "2"))
    assert stakes(bench, "discard", command) == {f"{bench.project}/{name}" for name in names}


@pytest.mark.parametrize("in_git", [True, False])
def test_new_files_are_at_stake_in_a_repository_or_outside(bench, in_git):
    if in_git:
        bench.commit()
    bench.write({"notes/deep/a.md": "1"})
    assert f"{bench.project}/notes/deep/a.md" in stakes(bench, "discard", "rm -rf notes")


def test_lost_commits_and_stashes_are_known_by_their_hashes(bench):
    bench.commit(files={"a": "1"})
    bench.push()
    bench.write({"a": "3"})
    bench.git("stash")
    bench.commit("Mine", {"a": "2"})
    commit = bench.git("rev-parse", "HEAD")
    stash = bench.git("rev-parse", "stash")
    for command, lost in (("git reset --hard HEAD~", commit), ("git stash drop", stash)):
        (stake,) = stakes(bench, "discard", command)
        assert lost in stake


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("Remove-Item -Recurse -Force .\\notes", "`notes/new.md`"),
        ("ri -Path docs,notes -r", "`notes/new.md`"),
        ("del notes\\*.md -ErrorAction Stop", "`notes/new.md`"),
        ("Remove-Item -Recurse notes -WhatIf", ""),
        ("Remove-Item -Recurse build", ""),
    ],
)
def test_powershell_deletes_too(dirty, command, said):
    assert_finds(dirty, "discard", command, said, dialect="powershell")


def test_an_untracked_file_counts_whatever_its_name(dirty):
    names = ["src/cache/lru.py", "app/logs/page.tsx", "temp_sensor.py", 'a "b"\tc']
    dirty.write(dict.fromkeys(names, "1"))
    assert stakes(dirty, "discard", "git clean -fd") >= {f"{dirty.project}/{name}" for name in names}


def test_aborting_a_merge_loses_only_what_was_resolved(bench):
    bench.commit(files={"a": "1"})
    bench.git("switch", "-qc", "topic")
    bench.commit("Theirs", {"a": "2", "b": "1"})
    bench.git("switch", "-q", "main")
    bench.commit("Ours", {"a": "3"})
    bench.git("merge", "topic", check=False)
    check(bench, "git merge --abort", "")
    bench.write({"a": "resolved"})
    os.utime(bench.project / "a", (time.time() + 5,) * 2)
    check(bench, "git merge --abort", ": `a`\n")


@pytest.mark.parametrize("command", ["rm -rf /", "rm -rf ~", "sudo rm -rf /*"])
def test_the_file_system_and_the_home_folder_are_forbidden(dirty, command):
    assert [found.loss for found in findings(dirty, "discard", command)] == [Loss.FORBIDDEN]


@pytest.mark.parametrize(
    ("saving", "lost"),
    [
        ("git diff HEAD > a.patch &&", {"logo.png"}),
        ("git diff HEAD -- a.txt > a.patch &&", {"b.txt", "logo.png"}),
        ("git diff HEAD > a.patch;", {"a.txt", "b.txt", "logo.png"}),
        ("git diff HEAD &&", {"a.txt", "b.txt", "logo.png"}),
        ("git diff HEAD > /dev/null &&", {"a.txt", "b.txt", "logo.png"}),
        ("git diff HEAD --stat > a.patch &&", {"a.txt", "b.txt", "logo.png"}),
    ],
)
def test_a_patch_excuses_just_the_work_that_is_in_it(box, monkeypatch, saving, lost):
    monkeypatch.setenv("HOME", str(box.home))
    box.git("init", "-q")
    for text in ("old", "new"):
        for name, content in {"a.txt": text, "b.txt": text, "logo.png": f"\0{text}"}.items():
            box.write(name, content)
        if text == "old":
            box.git("add", ".")
            box.git("commit", "-qm", "Start")
    found = stakes(box, "discard", f"{saving} git reset --hard")
    assert found == {str(box.project / name) for name in lost}
