"""Pushes, pull requests, publishing and GitHub's one-way commands."""

import pytest

from tests.bundled.findings import assert_finds, finding


@pytest.fixture
def pushed(bench):
    bench.commit(files={"package.json": '{"name": "shop", "version": "1.2.0"}'})
    bench.commit("Second", {"b": "1"})
    bench.push()
    bench.git("tag", "v1.2.0")
    bench.git("switch", "-qc", "topic")
    bench.commit("Draft", {"a": "1"})
    bench.push("topic")
    return bench


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("git push -f", ""),
        ("git push origin --delete topic", ""),
        ("git commit --amend && git push --force-with-lease", ""),
        ("git reset --hard HEAD~1 && git push -f", "me: Draft"),
        ("git push origin +HEAD:main", ""),
        ("git push -f origin main~1:main", "rewrite the default branch"),
        ("git push -fn origin main~1:main", ""),
        ("git push origin :main", "delete the default branch"),
        ("git push origin --delete v1.2.0", "tag `v1.2.0`"),
        ("git push origin --delete unseen", "unknown"),
        ("git push --mirror", "every branch"),
        ('git push -f origin "$(pick)"', "unknown"),
    ],
)
def test_a_forced_push_is_held_for_what_it_overwrites(pushed, command, said):
    assert_finds(pushed, "force-push", command, said)


def test_an_amended_commit_is_replaced_and_a_removed_one_is_lost(pushed):
    pushed.write({"a": "2"})
    pushed.git("commit", "-a", "--amend", "-m", "Final")
    assert finding(pushed, "force-push", "git push -f") == ""
    pushed.git("reset", "--hard", "HEAD~1")
    assert "me: Draft" in finding(pushed, "force-push", "git push -f")


@pytest.mark.parametrize(
    "command", ["git push -f", "git push origin +topic 2>&1 | tail", "git push origin :topic"]
)
def test_other_peoples_commits_are_named(pushed, command):
    pushed.commit("Theirs", {"c": "1"}, by="one")
    pushed.push("topic")
    pushed.git("reset", "--hard", "HEAD~1")
    said = finding(pushed, "force-push", command)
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


@pytest.mark.parametrize(
    ("way", "command", "said"),
    [
        ("publish", "npm publish --access public", "publish `shop 1.2.0`"),
        ("publish", "npm publish --registry=https://me:pw@r.example", "at `https://r.example`"),
        ("publish", "npm publish --dry-run", ""),
        ("publish", "cargo publish -n", ""),
        ("publish", "npm unpublish shop@1.0.0", "withdraw `shop@1.0.0`"),
        ("publish", "python -m twine upload -r testpypi dist/*", "`testpypi`"),
        ("publish", 'cd "$(pick)" && npm publish', "unknown package"),
        ("publish", "gh release create -t Title v2", "release `v2`"),
        ("publish", "gh release create v2 --draft", ""),
        ("publish", "git push origin v1.2.0", "`v1.2.0`"),
        ("publish", "git push --tags", "`v1.2.0`"),
        ("publish", "git push --follow-tags", ""),
        ("publish", "git tag -a v2.0.0 -m x && git push --follow-tags", "`v2.0.0`"),
        ("publish", "git push --tags --dry-run", ""),
        ("irreversible", "gh repo delete a/b --yes", "delete the repository `a/b`"),
        ("irreversible", "gh repo delete --help", ""),
        ("irreversible", "gh -R a/b pr merge 7 --admin", "`7` in `a/b`"),
        ("irreversible", "gh pr merge --admin", "of `topic`"),
        ("irreversible", "gh pr merge 7 --squash", ""),
        ("irreversible", "GH_REPO=a/b gh release delete v1", "release `v1` of `a/b`"),
        ("irreversible", "gh api -X DELETE repos/a/b", "`repos/a/b`"),
        ("irreversible", "gh repo edit a/b --visibility public", "`public`"),
    ],
)
def test_what_cannot_be_taken_back_names_its_target(pushed, way, command, said):
    assert_finds(pushed, way, command, said)
