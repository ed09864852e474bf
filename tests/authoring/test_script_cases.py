"""A team's checks, tested as CI would test them."""

import json

import pytest

CHECK = 'grep -x "schema.sql" <<< "$WAYS_COMMIT_FILES" | sed "s/^/Needs a migration: /"\n'
COMMIT = "git add -A && git commit -m x"


@pytest.fixture
def repository(box):
    box.git("init", "-b", "main")
    box.git("commit", "--allow-empty", "-m", "Start")
    return box


def way(box, folder, frontmatter, *lines, **scripts):
    box.write(f"{folder}/x/x.md", f"---\n{frontmatter}\n---\nBody.\n")
    box.write(f"{folder}/x/x.golden.jsonl", "\n".join(map(json.dumps, lines)))
    for name, source in scripts.items():
        box.write(f"{folder}/x/{name}.sh", source)


def tried(box, *options):
    done = box.ways("author", "test", *options, check=False)
    return done.returncode, done.stdout + done.stderr


def test_cases_run_in_copies_and_leave_the_project_and_its_trust_alone(repository):
    box = repository
    cases = [
        {"setup": "touch schema.sql", "command": COMMIT, "finding": "migration: schema.sql"},
        {"setup": "touch schema.sql", "command": "git commit -m x", "finding": False},
        {"setup": "git commit --allow-empty -m In-the-copy", "command": COMMIT, "finding": False},
    ]
    way(box, ".claude/ways", "commands: git commit", *cases, precheck=CHECK)
    code, said = tried(box, "--scripts")
    assert code == 0 and "3 script cases: 0 failed" in said, said
    assert box.git("log", "--all", "--format=%s") == "Start\n" and not (box.project / "schema.sql").exists()
    assert not (box.claude / "trusted-project-macros").exists()


def test_a_plain_test_runs_nothing(repository):
    mark = f"touch {repository.root}/ran"
    case = {"setup": mark, "command": "make", "finding": "x"}
    way(repository, ".claude/ways", "commands: make\nmacro: append", case, precheck=mark, macro=mark)
    code, said = tried(repository)
    assert code == 0 and "only with --scripts" in said and not (repository.root / "ran").exists()


@pytest.mark.parametrize("folder", [".claude/ways", "api/.claude/ways", "ways", "."])
def test_a_crash_fails_wherever_the_way_is(repository, folder):
    way(repository, folder, "commands: make", {"command": "make"}, precheck="no-such-program\n")
    code, said = tried(repository, "--scripts")
    assert code == 1 and "exit code 127" in said and "1 call: 0 failed" in said, said


def test_wrong_words_a_failed_setup_and_an_untried_precheck_fail(repository):
    cases = [{"macro": "two"}, {"setup": "echo two > n", "macro": "two"}, {"setup": "false", "macro": False}]
    way(repository, ".claude/ways", "commands: make\nmacro: append", *cases, macro="cat n", precheck="true")
    repository.write("n", "one")
    code, said = tried(repository, "--scripts")
    assert code == 1 and 'jsonl:1: script: expected a macro with "two", and got "one"' in said, said
    assert "jsonl:2" not in said and "jsonl:3: script: setup failed" in said and "no case ran" in said


def test_a_precheck_runs_for_a_file(repository):
    case = {"file": "gen/a.py", "content": "TODO", "finding": "a todo"}
    check = 'echo "Generated: ${FILE##*/}"; if grep -q TODO; then echo "a todo"; fi'
    way(repository, "api/.claude/ways", "globs: gen/**", case, precheck=check)
    code, said = tried(repository, "--scripts")
    assert code == 0, said
    repository.ways("trust")
    shown = repository.ways("show", "way", "x", "--file", "gen/b.py", cwd=repository.project / "api")
    assert "Generated: b.py" in shown.stdout


@pytest.mark.parametrize("folder", ["api/.claude/ways", "ways"])
@pytest.mark.parametrize("path", [(), (".",)])
def test_lint_covers_nested_folders_and_a_packs_repository(repository, folder, path):
    way(repository, folder, "commands: (")
    assert "x.md:2: error" in repository.ways("author", "lint", *path, check=False).stdout


def test_lint_names_each_dead_glob(repository):
    repository.write("a.yml", "")
    way(repository, ".claude/ways", 'globs: ["*.{yml,yaml}", "scr/**"]')
    said = repository.ways("author", "lint").stdout
    assert '"scr/**" matches no file' in said and "1 warning" in said


def test_a_prompt_added_to_examples_passes_and_does_not_raise_recall(repository):
    prompt = "the walrus ledger needs reconciling"
    about = "description: release deployment\nvocabulary: deploy release staging"
    way(repository, ".claude/ways", about, {"prompt": prompt})
    assert tried(repository)[0] == 1
    way(repository, ".claude/ways", f"{about}\nexamples: [{prompt}]", {"prompt": prompt})
    code, said = tried(repository)
    assert code == 0 and "recall 0.00" in said, said


def test_the_copy_of_a_worktree_has_its_branch_and_index_and_cannot_move_them(repository):
    box = repository
    box.git("worktree", "add", "-b", "topic", "../other")
    box.git("remote", "add", "origin", str(box.project))
    box.project = box.root / "other"
    box.write("staged", "")
    box.git("add", "staged")
    case = {"setup": "git commit -m Copy", "macro": "topic Copy staged no-remote"}
    macro = "echo $(git branch --show-current; git show --format=%s --name-only; git remote) no-remote"
    way(box, ".claude/ways", "pattern: go\nmacro: append", case, macro=macro)
    code, said = tried(box, "--scripts")
    assert code == 0 and "1 script case: 0 failed" in said, said
    assert box.git("log", "--all", "--format=%s") == "Start\n"


@pytest.mark.parametrize("script", ["no-such-program", 'set -u; echo "$UNSET"', "if"])
def test_a_postcheck_that_crashes_fails(repository, script):
    way(repository, ".claude/ways", "commands: make", {"command": "ls", "fires": False}, postcheck=script)
    assert tried(repository)[0] == 0
    code, said = tried(repository, "--scripts")
    assert code == 1 and "jsonl:1: script: the postcheck failed" in said, said


def test_a_postcheck_sees_the_written_file_and_decides_whether_its_way_fires(repository):
    cases = [
        {"file": "a.py", "content": "TODO"},
        {"file": "a.py", "content": "done", "fires": False},
        {"file": "a.py", "content": "done"},
        {"file": str(repository.root / "outside.py"), "content": "TODO", "fires": False},
    ]
    check = "grep -q PostToolUse && grep -qs TODO a.py"
    way(repository, ".claude/ways", "description: Leftovers", *cases, postcheck=check)
    code, said = tried(repository)
    assert code == 0 and "only with --scripts" in said, said
    code, said = tried(repository, "--scripts")
    assert "jsonl:3: script: expected the postcheck to exit 0" in said and "4 script cases: 1 failed" in said
    assert not (repository.project / "a.py").exists() and not (repository.root / "outside.py").exists()


def test_the_last_line_is_the_verdict(repository):
    way(repository, ".claude/ways", "commands: make", {"command": "make"}, precheck="no-such-program; true")
    assert tried(repository) == (0, "1 call: 0 failed\nPassed.\n")
    code, said = tried(repository, "--scripts")
    assert code == 1 and "called a missing program" in said and said.endswith("Failed.\n"), said


@pytest.mark.parametrize(
    ("more", "message"),
    [("unless:\n  globs: CHANGLOG.md", '"CHANGLOG.md" matches no file'), ("hold: true", "without at:")],
)
def test_lint_names_what_a_rule_of_the_turn_cannot_do(repository, more, message):
    way(repository, ".claude/ways", f"commands: make\nat: stop\n{more}")
    assert message in repository.ways("author", "lint").stdout


def test_lint_names_cases_that_no_test_reads(repository):
    way(repository, ".claude/ways", "commands: make")
    repository.write(".claude/ways/x/old-name.golden.jsonl", "")
    said = repository.ways("author", "lint").stdout
    assert "old-name.golden.jsonl:1: warning: no test reads this" in said and "1 warning" in said
