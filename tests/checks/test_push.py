"""Forced pushes and pull requests. No command here is run."""

import pytest

from tests.checks.repositories import assert_finds, bench, finding, findings, stakes
from ways.session.findings import Loss

__all__ = ["bench"]


@pytest.fixture
def pushed(bench):
    bench.commit()
    bench.commit("Second", {"b": "1"})
    bench.push()
    bench.git("tag", "v1.2.0")
    bench.git("switch", "-qc", "topic")
    bench.commit("Draft", {"a": "1"})
    bench.push("topic")
    bench.git("fetch")
    return bench


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("git push -f", ""),
        ("git push origin --delete topic", ""),
        ("git commit --amend && git push --force-with-lease", ""),
        ("git reset --hard HEAD~1 && git push -f", "me: Draft"),
        ("git reset HEAD~1 && git push -f", "me: Draft"),
        ("git reset --soft HEAD~1 && git commit -m Again && git push -f", ""),
        ("git push origin +HEAD:main", ""),
        ("git push -f origin main~1:main", "rewrite the default branch"),
        ("git push -fn origin main~1:main", ""),
        ("git push origin :main", "delete the default branch"),
        ("git push origin --delete v1.2.0", "tag `v1.2.0`"),
        ("git push origin --delete unseen", "unknown"),
        ("git push origin --delete tag v1.2.0", "delete the tag `v1.2.0`"),
        ("git push --prune origin main", ""),
        ("git push --prune --all", "not here"),
        ("git push -f https://me:hunter2@example.com/a.git main", ""),
        ("git push --mirror", "every branch"),
        ('git push -f origin "$(pick)"', "unknown"),
    ],
)
def test_a_forced_push_is_held_for_what_it_overwrites(pushed, command, said):
    assert_finds(pushed, "push", command, said)


def test_a_branch_that_goes_from_both_places_is_lost(pushed):
    here, there = "git branch -D topic", "git push origin --delete topic"
    pushed.git("switch", "-q", "main")
    assert "me: Draft" in finding(pushed, "push", f"{here} && {there}")
    assert "me: Draft" in finding(pushed, "discard", f"{there} && {here}")


def test_an_amended_commit_is_replaced_and_a_removed_one_is_lost(pushed):
    pushed.write({"a": "2"})
    pushed.git("commit", "-a", "--amend", "-m", "Final")
    assert finding(pushed, "push", "git push -f") == ""
    pushed.git("reset", "--hard", "HEAD~1")
    assert "me: Draft" in finding(pushed, "push", "git push -f")


@pytest.mark.parametrize(
    "command", ["git push -f", "git push origin +topic 2>&1 | tail", "git push origin :topic"]
)
def test_other_peoples_commits_are_named(pushed, command):
    pushed.commit("Theirs", {"c": "1"}, by="one")
    pushed.push("topic")
    pushed.git("reset", "--hard", "HEAD~1")
    said = finding(pushed, "push", command)
    assert "other people's" in said and "one: Theirs" in said


def test_a_pull_request_is_held_only_if_it_would_lack_the_work(pushed):
    assert finding(pushed, "pull-request", "gh pr create --fill") == ""
    pushed.commit("Later")
    assert "Later" in finding(pushed, "pull-request", "gh pr create --fill")
    assert finding(pushed, "pull-request", "git push && gh pr create --fill") == ""
    assert finding(pushed, "pull-request", "gh pr create --help") == ""
    pushed.git("switch", "-q", "main")
    assert "also the base" in finding(pushed, "pull-request", "gh pr create")
    assert finding(pushed, "pull-request", "git switch -c x && gh pr create") == ""


def test_a_forced_push_stakes_each_commit_that_it_drops(bench):
    bench.commit()
    bench.git("switch", "-qc", "topic")
    for number in range(7):
        bench.commit(f"Theirs {number}", {"a": str(number)}, by="them")
    bench.push("topic")
    dropped = set(bench.git("log", "--format=%H", "main..topic").split())
    bench.git("reset", "--hard", "main")
    assert {stake.split()[1] for stake in stakes(bench, "push", "git push -f")} == dropped


def test_force_without_a_lease_needs_a_fetch(pushed):
    (pushed.project / ".git/FETCH_HEAD").unlink()
    assert "has not been fetched" in finding(pushed, "push", "git push --force")
    assert finding(pushed, "push", "git push --force-with-lease") == ""


def test_only_taking_in_the_remote_branch_keeps_a_colleagues_commit(pushed):
    pushed.commit("Theirs", {"c": "1"}, by="one")
    pushed.push("topic")
    pushed.git("reset", "--hard", "HEAD~1")
    (found,) = findings(pushed, "push", "git rebase origin/main && git push --force-with-lease")
    assert "one: Theirs" in found.text and found.loss is Loss.FINAL
    assert finding(pushed, "push", "git pull --rebase && git push --force-with-lease") == ""
    assert "Theirs" in finding(pushed, "push", "git pull --rebase; git push --force-with-lease")


def test_matching_pushes_every_branch(pushed):
    pushed.git("branch", "-f", "main", "main~")
    assert finding(pushed, "push", "git push -f") == ""
    pushed.git("config", "push.default", "matching")
    assert "rewrite the default branch" in finding(pushed, "push", "git push -f")
