"""The hook, the commands, config and trust agree on the project."""

import os

import pytest

from ways.base.project import Project, project_around


@pytest.fixture
def repo(box):
    box.git("init", "-q")
    return box.project


def started_in(folder):
    return {"env": {"CLAUDE_PROJECT_DIR": str(folder)}, "cwd": str(folder)}


def test_a_subfolder_has_the_roots_ways_trust_and_config(box, repo):
    box.way("x", "globs: /packages/**\nmacro: append", layer="project", macro='echo "in $PWD"')
    api = box.write("packages/api/.claude/settings.local.json", "{}").parents[1]
    box.ways("trust", cwd=api)
    assert box.edit(api / "a.py", **started_in(api)).context.endswith(f"in {repo}")
    box.ways("disable", "x", "--project", cwd=api)
    assert "x: false" in (repo / ".claude/ways.yaml").read_text()
    assert box.edit(api / "a.py", session_id="2", **started_in(api)).ids == []


def test_a_subfolder_with_ways_of_its_own_gets_both_and_each_keeps_its_paths_and_trust(box, repo):
    box.way("outer", "globs: /api/*.py\nmacro: append", layer="project", macro='echo "outer in $PWD"')
    box.way("same", "globs: '*.py'", "FAR", layer="project")
    box.ways("trust")  # before the subfolder has ways
    box.roots["project"] = repo / "api/.claude/ways"
    box.way("inner", "globs: /*.py\nmacro: append", layer="project", macro="echo INNER-RAN")
    box.way("same", "globs: '*.py'", "NEAR", layer="project")
    answer = box.edit("api/a.py", **started_in(repo / "api"))
    assert sorted(answer.ids) == ["inner", "outer", "same"]
    assert f"outer in {repo}\n" in answer.context and "NEAR" in answer.context
    assert "INNER-RAN" not in answer.context and "FAR" not in answer.context


def test_an_empty_git_folder_or_a_dangling_git_file_makes_no_project(box):
    (box.project / ".git").mkdir()
    start = box.write("a/.git", "gitdir: nowhere").parent / "b"
    start.mkdir()
    assert project_around(start) == Project(start)


def test_the_home_folder_is_never_reached_by_searching(box):
    box.git("init", "-q", cwd=box.home)
    start = box.write(box.home / "notes/file", "").parent
    box.write(box.home / ".claude/ways/x.md", "")
    assert project_around(start) == Project(start)


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a folder away")
@pytest.mark.parametrize("given_away", [(".claude", ".git"), (".", ".claude", ".git")])
def test_another_users_folder_is_not_a_project(box, repo, given_away):
    box.way("x", "pattern: zork", layer="project")
    start = box.write("mine/file", "").parent
    for name in given_away:
        os.chown(repo / name, 12345, 12345)
    assert project_around(start) == Project(start)
