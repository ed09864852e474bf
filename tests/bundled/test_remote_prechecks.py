"""Pushes, pull requests, publishing and GitHub's one-way commands."""

import pytest

from tests.bundled.findings import assert_finds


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
