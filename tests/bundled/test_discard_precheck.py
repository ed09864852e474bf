"""Discarding is held when something would really be lost. No command here is run."""

import pytest

from tests.bundled.findings import assert_finds, finding, results


def check(bench, command, said):
    assert_finds(bench, "destructive", command, said)


@pytest.fixture
def dirty(bench):
    ignored = ".env\ndata/\ngenerated/\nnode_modules/\n"
    bench.commit(files={"src/a.py": "1", "src/b.py": "1", "docs/c.md": "1", ".gitignore": ignored})
    bench.write({"src/b.py": "staged"})
    bench.git("add", "-A")
    bench.write(
        {"src/a.py": "2", "notes/new.md": "x", ".env": "A=1", "generated/x": "", "node_modules/x": ""}
    )
    bench.write({"tmp/x": "", "build/x": "", "data/shop.db": "1"})
    return bench


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("git reset --hard", ": `src/a.py`, `src/b.py`\n"),
        ("git reset --hard --help", ""),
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
        ("rm -rf src", ": `src/a.py`, `src/b.py`\n"),
        ("rm -r -f ./not*", "`notes/new.md`"),
        ("rm -rf .env", "`.env`"),
        ("rm -rf docs generated node_modules tmp build missing", ""),
        ("rm -rf data", "`data/shop.db`"),
        ("git rm -rf src", "`src/a.py`"),
        ("git rm -f --cached src/a.py", ""),
        ("source ./setup.sh && git reset --hard", "`src/a.py`"),
        ("find . -name __pycache__ | xargs rm -rf", ""),
        ("find . -name '*.pyc' -exec rm -rf {} +", ""),
        ("find . -name '*.py' | xargs rm -rf", "is unknown"),
        ('rm -rf "$TMPDIR/work"', ""),
        ("rm -rf .git", "history"),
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


def test_a_calls_own_scratch_folder_is_not_held(dirty):
    (result,) = results(dirty, "destructive", 'd=$(mktemp -d); rm -rf "$d"')
    assert result.stdout == ""


def test_removing_a_link_loses_nothing(dirty):
    (dirty.project / "link").symlink_to(dirty.home)
    check(dirty, "rm -rf link", "")
    check(dirty, "rm -rf link/", "home folder")


def test_outside_git_nothing_can_be_restored(bench):
    bench.write({"src/a": "1", "out/a": "1", "../home/Papers/a": "1", "../home/.cache/a": "1", "../x/a": "1"})
    check(bench, "rm -rf src", "no git repository")
    check(bench, "rm -rf ../home/Papers", "Papers")
    check(bench, "rm -rf out ../home/.cache ../x", "")


def test_commits_count_while_nothing_else_has_them(bench):
    bench.commit()
    bench.git("switch", "-qc", "topic")
    bench.commit("Only here", {"a": "1"})
    check(bench, "git reset --hard HEAD~1", "Only here")
    check(bench, "git branch backup && git reset --hard HEAD~1", "")
    check(bench, "git checkout main && git reset --hard main", "")
    bench.git("switch", "-q", "main")
    check(bench, "git branch -D topic", "Only here")
    bench.write({"a": "mine"})
    check(bench, "git reset --hard topic", "overwrite untracked files: `a`")
    bench.commit("Squashed", {"a": "1", "b": "1"})
    check(bench, "git branch -D topic", "")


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
    dirty.write({"../other/new.py": "1"})
    check(dirty, "git worktree remove -f other", ": `new.py`\n")
    check(dirty, "rm -rf ../other", ": `new.py`\n")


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
    assert "`.env`" in finding(bench, "commits", "git add -A && git commit")
    for command in (
        "git reset --hard --recurse-submodules",
        "git -C libs/sub reset --hard",
        "git submodule foreach git reset --hard",
        "git submodule deinit -f libs/sub",
        "rm -rf libs",
    ):
        check(bench, command, ": `a`")
