"""What lint and doctor say of `unless:`, `hold: each` and `precheck.sh`."""

import pytest

PRECHECK = ".claude/ways/demo/precheck.sh"


def test_a_sound_way_with_all_three_is_clean(author):
    author.way("commands: deploy\nhold: each\nunless:\n  commands: --dry-run")
    author.write(PRECHECK, "echo found\n")
    assert author.findings() == []


@pytest.mark.parametrize(
    ("frontmatter", "severity", "line", "says"),
    [
        ("commands: a1\nunless:\n  comands: b1", "error", 4, "comands"),
        ("commands: a1\nunless:\n  commands: (b", "error", 4, "not a valid regex"),
        ("commands: a1\nunless:\n  commands: b1|", "error", 4, "matches everything"),
        ("commands: a1\nunless:\n  files: src/*.py", "error", 4, "is a glob"),
        ("commands: a1\nunless:\n  globs: \\.py$", "error", 4, "is a regex"),
        ("commands: a1\nunless:\n  trigger: file-exists", "error", 4, "needs `path:`"),
        ("commands: a1\nunless:\n  commands: b1\n  files:", "warning", 5, "has no value"),
        ("pattern: a1\nhold: each", "warning", 3, "no call to hold"),
    ],
)
def test_a_fault_is_reported_on_its_own_line(author, frontmatter, severity, line, says):
    author.way(frontmatter)
    (found,) = author.findings()
    assert found[:2] == (severity, line)
    assert says in found[2]


@pytest.mark.parametrize(
    ("frontmatter", "script", "says"),
    [
        ("pattern: a1", "echo found", "never runs"),
        ("tool_name: ^Bash$\ntool_event: PostToolUse", "echo found", "never runs"),
        ("commands: a1", "if true; then", "shell syntax"),
        ("commands: a1", "#!/usr/bin/env python3\nprint(1)", "run by bash"),
        ("commands: a1", "git status", "requires: lacks git"),
    ],
)
def test_a_precheck_is_checked_like_a_macro(author, frontmatter, script, says):
    author.way(frontmatter)
    author.write(PRECHECK, script + "\n")
    (found,) = author.findings()
    assert says in found[2]


def test_a_precheck_with_no_way_is_a_stray(author):
    author.write(PRECHECK, "echo found\n")
    assert "no way runs this script" in author.findings()[0][2]


def test_a_function_from_a_library_of_a_library_is_no_program(author):
    author.way("commands: a1")
    author.write(PRECHECK, '. "${0%/*}/_outer.sh"\ngreet\n')
    author.write(".claude/ways/demo/_outer.sh", '. "${0%/*}/_inner.sh"\n. "${0%/*}/_outer.sh"\n')
    author.write(".claude/ways/demo/_inner.sh", "greet() { echo hello; }\n")
    assert author.findings() == []


def test_doctor_and_lint_name_a_precheck_that_waits_for_trust(author, box):
    author.way("commands: a1")
    author.write(PRECHECK, "echo found\n")
    assert "ways trust" in author.json("lint")["notes"][0]
    assert "precheck.sh" in box.ways("doctor", check=False).stdout
    box.ways("trust")
    assert "precheck.sh" not in box.ways("doctor", check=False).stdout
    author.write(PRECHECK, "echo changed\n")
    assert "precheck.sh" in box.ways("doctor", check=False).stdout


def test_a_bundled_check_is_trigger_enough(author):
    author.way("precheck: commit")
    assert author.findings() == []


@pytest.mark.parametrize(
    ("key", "warns"), [("", True), ("\nprecheck: false", False), ("\nprecheck: commit", False)]
)
def test_a_replacement_that_drops_a_bundled_check_must_mean_it(box, key, warns):
    box.use_bundled()
    box.way("softwaredev/delivery/commits", f"commands: ^git commit{key}")
    assert ("add precheck: commit" in box.ways("author", "lint", check=False).stdout) == warns


def test_a_replacement_that_drops_a_script_is_told_which(author, box):
    box.write(box.way("demo", "commands: a1").with_name("precheck.sh"), "echo found\n")
    author.way("commands: a1")
    assert "agent-ways/ways/demo/precheck.sh beside it" in author.findings()[0][2]
