"""A linked worktree shares its main checkout's ways and trust."""

import shutil

import pytest

WAY = "---\npattern: deploy\nmacro: append\n---\n{}\n"


@pytest.fixture
def tree(box):
    box.git("init", "-q")
    box.write(".claude/ways/deploy/way.md", WAY.format("As committed."))
    box.write(".claude/ways/deploy/macro.sh", "echo RAN in $PWD")
    box.write("api/.claude/ways/api/way.md", "---\nglobs: '*.py'\nmacro: append\n---\n")
    box.write("api/.claude/ways/api/macro.sh", "echo RAN in $PWD")
    box.git("add", "-A")
    box.git("commit", "-qm", "first")
    box.git("worktree", "add", "-q", str(box.root / "tree"))
    return box.root / "tree"


@pytest.fixture(params=["started there", "entered later"])
def there(request, box, tree):
    launched_in = tree if request.param == "started there" else box.project
    return {"env": {"CLAUDE_PROJECT_DIR": str(launched_in)}, "cwd": str(tree)}


def test_it_is_trusted_with_the_same_pins(box, tree, there):
    assert "RAN" not in box.prompt("deploy", session_id="untrusted", **there).context
    box.ways("trust")
    assert f"RAN in {tree}" in box.prompt("deploy", **there).context
    assert f"RAN in {tree}/api" in box.edit(tree / "api/x.py", **there).context
    box.write(tree / ".claude/ways/deploy/macro.sh", "echo RAN changed")
    answer = box.prompt("deploy", session_id="changed", **there)
    assert "RAN" not in answer.context and f"ways trust {tree}" in answer.notice
    box.ways("trust", tree)
    assert "RAN changed" in box.prompt("deploy", session_id="trusted", **there).context
    assert f"RAN in {box.project}" in box.prompt("deploy", session_id="main").context


def test_its_own_ways_come_first_and_the_rest_from_the_main_checkout(box, tree, there):
    box.write(tree / ".claude/ways/deploy/way.md", WAY.format("On the branch."))
    box.write(".claude/ways/local.md", "---\nglobs: src/**\n---\nNever committed.\n")
    box.write("web/.claude/ways/web.md", "---\nglobs: src/**\n---\nNor this.\n")
    assert "On the branch." in box.prompt("deploy", **there).context
    assert box.edit(tree / "src/a.py", **there).ids == ["local"]
    assert box.edit(tree / "web/src/a.js", **there).ids == ["web"]
    assert [way["shadows"] for way in box.json("list", cwd=tree)] == [[], []]


def test_it_takes_the_main_checkouts_config_only_if_it_has_none(box, tree, there):
    box.write(".claude/ways.yaml", "ways:\n  deploy: false\n")
    assert not box.prompt("deploy", **there).text
    box.write(tree / ".claude/ways.yaml", "budget: 9000\n")
    assert box.prompt("deploy", **there).ids == ["deploy"]


def test_a_folder_that_only_claims_to_be_a_worktree_gets_nothing(box, tree):
    box.ways("trust", "--no-pin")
    box.write(".claude/ways/private.md", "---\npattern: deploy\n---\nOurs.\n")
    claimant = shutil.copytree(tree, box.root / "claimant")
    answer = box.prompt("deploy", env={"CLAUDE_PROJECT_DIR": str(claimant)}, cwd=str(claimant))
    assert answer.ids == ["deploy"] and "RAN" not in answer.context


def test_untrust_there_names_the_checkout_that_vouches_for_it(box, tree):
    box.ways("trust")
    assert f"along with {box.project}" in box.ways("untrust", cwd=tree, check=False).stderr


def test_a_toggle_set_there_keeps_the_rest_of_the_main_checkouts_config(box, tree):
    box.write(".claude/ways.yaml", "budget: 9000\n")
    box.ways("disable", "deploy", "--project", cwd=tree)
    assert (tree / ".claude/ways.yaml").read_text() == "budget: 9000\nways:\n  deploy: false\n"
    assert (box.project / ".claude/ways.yaml").read_text() == "budget: 9000\n"
