"""Triggers and conditions see what a call does, wherever and however it does it."""

import pytest

from tests.matching.test_triggers import fires


@pytest.mark.parametrize(
    ("frontmatter", "command", "expected"),
    [
        ("globs: '*.sql'", "cat a.sql", True),
        ("reads: sql$", "sed -i s/a/b/ a.txt && head a.sql", True),
        ("files: sql$", "cat a.sql", False),
        ("files: ^db/", "cd db && sed -i s/a/b/ a.sql", True),
        ("globs: '*.sql'\ncontent: DROP", "cat > b.sql <<E\nDROP TABLE a;\nE", True),
        ("globs: '*.sql'\ncontent: DROP", "echo DROP > b.txt; echo x > b.sql", False),
        ("globs: '*.sql'", "echo a.sql", False),
    ],
)
def test_files_reached_through_the_shell(frontmatter, command, expected):
    assert fires(frontmatter, command=command) is expected


def test_a_write_through_the_shell_is_held_and_a_read_is_not(box):
    box.way("x", "globs: '*.gen'\nhold: true")
    assert box.bash("echo x | tee a.gen").refusal
    assert box.bash("cat a.gen", session_id="2").refusal == ""


@pytest.mark.parametrize("tool", ["Monitor", "PowerShell"])
def test_every_tool_that_runs_a_command(box, tool):
    box.way("x", "commands: ^git push")
    assert box.tool(tool, {"command": "git push"}).ids == ["x"]


@pytest.mark.parametrize(
    ("unless", "fields", "expected"),
    [
        ("commands: --dry-run", {"command": "ship --dry-run"}, False),
        ("commands: --dry-run", {"command": "ship --dry-run && ship"}, True),
        ("commands: make test", {"command": "make test && ship"}, False),
        ("commands: make test", {"command": "ship"}, True),
        ("content: allowed", {"file": "/project/a.py", "content": "allowed"}, False),
        ("globs: tests/**", {"file": "/project/tests/a.py"}, False),
        ("globs: tests/**", {"command": "sed -i s/a/b/ a.py tests/b.py"}, True),
        ("pattern: not yet", {"kind": "prompt", "prompt": "ship it, but not yet"}, False),
        ("commands: grep", {"kind": "post", "tool": "Bash", "command": "grep a b", "output": "ship"}, False),
        ("{trigger: file-exists, path: /}", {"command": "ship"}, False),
    ],
)
def test_unless(unless, fields, expected):
    frontmatter = f"commands: ^ship\nglobs: '*.py'\npattern: ship\noutput: ship\nunless:\n  {unless}"
    assert fires(frontmatter, **fields) is expected


def test_unless_spends_nothing_and_is_explained(box):
    box.way("x", "commands: ^ship\nhold: true\nunless:\n  commands: --dry-run")
    assert box.bash("ship --dry-run").raw == {}
    assert box.bash("ship").refusal
    assert box.json("match", "--command", "ship --dry-run")["misses"][0]["reason"] == "unless"


@pytest.mark.parametrize("nested", ["comands: x", "commands: (?=x)"])
def test_a_faulty_unless_turns_its_way_off_and_names_the_line(box, nested):
    box.way("x", f"commands: ^ship\nunless:\n  {nested}")
    answer = box.bash("ship")
    assert answer.ids == [] and "x.md:4: unless:" in answer.notice


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git commit", False),
        ("cd ../tree && git commit", True),
        ("git -C ../tree status && git commit", False),
        ("git commit; git -C ../tree commit", True),
        ('cd ../tree && cd "$(git rev-parse --show-toplevel)" && git commit', True),
        ('cd "$WHERE" && git commit', False),
    ],
)
def test_when_is_judged_where_the_command_runs(box, command, expected):
    box.git("init", "-q")
    box.git("commit", "-q", "--allow-empty", "-m", "x")
    box.git("worktree", "add", "-q", "-b", "side", box.root / "tree")
    box.way("x", "commands: git commit\nwhen:\n  branch: side")
    assert bool(box.bash(command).ids) is expected


def test_when_sees_the_other_repository_that_a_command_is_aimed_at(box):
    other = box.write(box.root / "other/Makefile", "").parent
    box.git("init", "-q", cwd=other)
    box.way("there", "commands: ^make\nwhen:\n  file_exists: Makefile")
    box.way("here", f"commands: ^make\nwhen:\n  project: {box.project}")
    assert (box.bash("cd ../other && make").ids, box.bash("make").ids) == (["there"], ["here"])


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git rm -f db/a.sql", ["x"]),
        ("git mv a.txt db/b.sql", ["x"]),
        ("git rm --cached db/a.sql", []),
        ("git mv -n db/a.sql b.txt", []),
    ],
)
def test_git_removes_and_moves_files_as_the_plain_programs_do(box, command, expected):
    box.way("x", r"files: \.sql$")
    assert box.bash(command).ids == expected


@pytest.mark.parametrize(("before", "expected"), [("", ["x"]), ("git switch other && ", [])])
def test_the_branch_is_filled_in_unless_the_call_may_have_left_it(box, before, expected):
    box.git("init", "-q", "-b", "topic")
    box.way("x", "commands: git push origin topic")
    assert box.bash(before + 'git push origin "$(git branch --show-current)"').ids == expected
