from subprocess import CalledProcessError

import pytest

from tests.matching.catalogs import way_of
from tests.matching.test_triggers import fires
from ways.base import branch
from ways.matching import states


@pytest.mark.parametrize(
    ("frontmatter", "line", "says"),
    [
        ("pattern: x\nwhen:\n  project: /a\n  branch: ^(?!main)", 5, "look-around"),
        ("pattern: x\nwhen:\n  branch: (?!main)", 4, "look-around"),
        ("pattern: x\nwhen:\n  branch: ^(main", 4, "not a valid regex"),
        ("pattern: x\nwhen:\n  branch: '!main'", 4, "cannot leave a branch out"),
        ("pattern: x\nwhen:\n  file_exists: a/[z-a].py", 4, "not a valid glob"),
        ("trigger: file-exists\npath: a/{1..5000}", 3, "not a valid glob"),
    ],
)
def test_a_condition_that_cannot_be_compiled_is_reported_at_load(frontmatter, line, says):
    (problem,) = way_of("x", frontmatter).problems
    assert problem.line == line and says in problem.message


@pytest.mark.parametrize("pattern", ["main, release/*", "release/{1,2}", "release/[0-9]+"])
def test_a_branch_may_be_listed_in_any_of_these_forms(box, pattern):
    box.git("init", "-q", "-b", "release/1")
    assert fires(f"pattern: x\nwhen:\n  branch: {pattern}", "prompt", box.project, prompt="x")


def test_a_reftable_names_the_branch(box):
    try:
        box.git("init", "-q", "--ref-format=reftable", "-b", "release/1")
    except CalledProcessError:
        pytest.skip("this git has no reftable")
    assert branch.current(box.project) == "release/1"
    box.git("switch", "-qc", "release/2")
    assert fires("pattern: x\nwhen:\n  branch: release/2", "prompt", box.project, prompt="x")


def test_a_damaged_reftable_names_no_branch(box):
    box.write(".git/HEAD", "ref: refs/heads/.invalid\n")
    box.write(".git/reftable/tables.list", "1.ref\n")
    box.write(".git/reftable/1.ref", b"damaged")
    assert branch.current(box.project) is None


@pytest.mark.parametrize("path", ["x.txt, a/[id]/c.tf", "{x,a}/*/*.tf", "**/[id]/*.tf", "~/notes/*.md"])
def test_file_exists_takes_lists_braces_routes_and_the_home_folder(box, path):
    frontmatter = f"trigger: file-exists\npath: '{path}'"
    assert not fires(frontmatter, "start", box.project)
    box.write("a/[id]/c.tf", "")
    box.write(box.home / "notes/a.md", "")
    assert fires(frontmatter, "start", box.project)


def test_a_search_that_gives_up_tells_the_person(box):
    for number in range(states.MAX_SEARCHED + 1):
        (box.project / str(number)).touch()
    box.write("deep/a.tf", "")
    box.way("state", "trigger: file-exists\npath: '**/*.tf'")
    box.way("gated", "pattern: zork\nwhen:\n  file_exists: '**/*.tf'")
    box.way("narrow", "trigger: file-exists\npath: deep/**/*.tf")
    box.way("shallow", "trigger: file-exists\npath: '*.tf'")
    answer = box.prompt("zork")
    assert answer.ids == ["narrow"] and "shallow" not in answer.notice
    for name in ("state", "gated"):
        assert f'{name}.md: gave up looking for "**/*.tf"' in answer.notice
