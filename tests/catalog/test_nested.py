"""The ways of a monorepo's folders."""

import pytest


@pytest.fixture
def repo(box):
    box.git("init", "-q")
    return box


def way_in(box, folder, name, frontmatter, macro=None):
    """Its body names its folder."""
    place = f"{folder}/.claude/ways/{name}"
    box.write(f"{place}/way.md", f"---\n{frontmatter}\n---\n<{name} of {folder}>\n")
    if macro:
        box.write(f"{place}/macro.sh", macro)


def test_a_folders_globs_start_there_and_reach_no_other(repo):
    way_in(repo, "apps/web", "source", "globs: src/**")
    way_in(repo, "apps/web", "python", r"files: \.py$")
    assert not repo.edit("src/a.py").text
    assert not repo.edit("apps/website/src/a.py").text
    answer = repo.edit("apps/web/src/a.py")
    assert sorted(answer.ids) == ["python", "source"]
    assert "For apps/web/ only." in answer.context


def test_the_nearest_wins_an_id_and_each_comes_once(repo):
    for folder in (".", "a", "a/deep", "b"):
        way_in(repo, folder, "testing", "globs: '*.py'")
    for folder, path in [("a/deep", "a/deep/x/t.py"), ("b", "b/t.py"), ("a", "a/t.py"), (".", "c/t.py")]:
        answer = repo.edit(path)
        assert answer.ids == ["testing"] and f"<testing of {folder}>" in answer.context
    assert not any(repo.edit(path).text for path in ("a/u.py", "b/u.py", "a/deep/u.py", "u.py"))


def test_the_roots_way_is_not_repeated_for_each_folder(repo):
    way_in(repo, ".", "python", "globs: '*.py'")
    way_in(repo, "a", "other", "globs: '*.css'")
    assert repo.edit("a/x.py").ids == ["python"]
    assert not repo.edit("x.py").text


def test_each_command_of_a_call_is_judged_where_it_runs(repo):
    for folder in (".", "a", "b"):
        way_in(repo, folder, "make", "commands: ^make")
    context = repo.bash("cd a && make && make -C ../b").context
    assert "<make of a>" in context and "<make of b>" in context and "<make of .>" not in context
    assert "<make of .>" in repo.bash("make").context


def test_a_file_reached_through_the_shell_brings_its_folders_ways_and_not_its_commands(repo):
    way_in(repo, "a", "sql", "globs: db/*.sql")
    way_in(repo, "a", "cat", "commands: ^cat")
    assert repo.bash("cat a/db/x.sql").ids == ["sql"]


def test_output_belongs_to_the_folder_that_the_command_ran_in(repo):
    way_in(repo, "a", "refused", "output: ECONNREFUSED")
    failed = {"event": "PostToolUseFailure", "error": "ECONNREFUSED"}
    assert not repo.bash("npm test", **failed).text
    assert repo.bash("(cd a && npm test)", **failed).ids == ["refused"]


def test_prompts_follow_the_session(repo):
    way_in(repo, "a", "deploy", "pattern: deploy")
    assert not repo.prompt("deploy it").text
    assert repo.prompt("deploy it", cwd=str(repo.project / "a")).ids == ["deploy"]


def test_a_session_in_one_folder_gets_the_right_ways_elsewhere(repo):
    for folder in (".", "a"):
        way_in(repo, folder, "testing", r"files: \.py$")
    in_a = {"env": {"CLAUDE_PROJECT_DIR": str(repo.project / "a")}, "cwd": str(repo.project / "a")}
    assert "<testing of .>" in repo.edit("x.py", **in_a).context
    assert "<testing of a>" in repo.edit("a/x.py", **in_a).context
    assert not repo.edit("y.py", **in_a).text


def test_an_always_on_way_comes_when_its_folder_is_first_touched(repo):
    way_in(repo, "a", "about", "trigger: session-start\nhold: true")
    assert not repo.start().text
    answer = repo.bash("cd a && ls")
    assert answer.ids == ["about"] and not answer.refusal
    assert not repo.read("a/y").text


def test_ways_that_wait_find_their_folder_again(repo):
    way_in(repo, "a", "generate", "globs: '*.proto'\nat: stop")
    assert not repo.edit("a/x.proto").text
    repo.ways("daemon", "stop")
    assert "<generate of a>" in repo.send("Stop").text


def test_a_folder_that_appears_later_is_noticed(repo):
    assert not repo.edit("a/x.py").text
    way_in(repo, "a", "python", "globs: '*.py'")
    assert repo.edit("a/x.py").ids == ["python"]


def test_a_folders_config_switches_ways_off_under_it_but_not_an_untrusted_ones_holds(repo):
    repo.way("python", "globs: '*.py'")
    repo.way("ship", "commands: make ship\nhold: true")
    repo.write("a/.claude/ways.yaml", "ways:\n  python: false\n  ship: false\n")
    assert not repo.edit("a/x.py").text
    assert repo.edit("x.py").ids == ["python"]
    assert repo.bash("cd a && make ship").refusal


def test_an_untrusted_folder_rewords_a_hold_without_lifting_it(repo):
    repo.way("ship", "commands: make ship\nhold: true")
    way_in(repo, "a", "ship", "commands: make ship")
    answer = repo.bash("cd a && make ship")
    assert answer.refusal and answer.context.count("<ship of a>") == 1


@pytest.mark.parametrize("folder", ["node_modules/left-pad", "vendor/clone"])
def test_other_peoples_folders_are_passed_over(repo, folder):
    way_in(repo, folder, "theirs", "globs: '**'")
    repo.write("vendor/clone/.git/HEAD", "ref: refs/heads/main\n")
    assert not repo.read(f"{folder}/x.js").text


def test_a_broken_nested_way_is_reported_by_the_hook_and_by_lint_at_the_root(repo):
    way_in(repo, "a", "bad", "pattern: (")
    assert "a/.claude/ways/bad/way.md:2" in repo.read("a/x").notice
    linted = repo.ways("author", "lint", check=False)
    assert linted.returncode == 1 and "a/.claude/ways/bad/way.md:2" in linted.stdout


def test_the_commands_know_a_nested_way_by_its_folder(repo):
    way_in(repo, "a", "python", "globs: '*.py'")
    assert [way["id"] for way in repo.json("match", "--file", "a/x.py")["fires"]] == ["a:python"]
    assert "<python of a>" in repo.ways("show", "way", "a:python").stdout
    assert "applies under a/" in repo.ways("match", "--file", "x.py", "--way", "a:python", check=False).stdout


def macro_runs(box, folder):
    box.session += "+"
    return "RAN" in box.edit(f"{folder}/x.py").context


def with_macro(box, folder):
    way_in(box, folder, "python", "globs: '*.py'\nmacro: append", macro="echo RAN in $PWD")


def test_trust_at_the_root_pins_the_nested_folders_that_are_there(repo):
    with_macro(repo, "a")
    assert not macro_runs(repo, "a")
    assert "a/.claude/ways/python/macro.sh" in repo.ways("trust").stdout
    assert f"RAN in {repo.project}/a" in repo.edit("a/x.py", session_id="new").context
    with_macro(repo, "b")
    assert not macro_runs(repo, "b")
    repo.write("a/.claude/ways/python/macro.sh", "echo RAN again")
    assert not macro_runs(repo, "a")
    repo.ways("trust")
    assert macro_runs(repo, "a") and macro_runs(repo, "b")
    repo.ways("untrust", "a")
    assert not macro_runs(repo, "a") and macro_runs(repo, "b")
    repo.ways("untrust")
    assert not macro_runs(repo, "b")


@pytest.mark.parametrize("options", [(), ("--no-pin",)])
def test_a_folder_that_git_ignores_is_not_trusted_with_the_root(repo, options):
    repo.write(".gitignore", "downloads/\n.claude/\n")
    with_macro(repo, "a")
    with_macro(repo, "downloads/tool")
    repo.ways("trust", *options)
    assert macro_runs(repo, "a")
    assert not macro_runs(repo, "downloads/tool")


@pytest.mark.parametrize("odd", ["plain", "café [x]", 'a "quoted" one'])
def test_git_decides_for_each_of_several_folders(repo, odd):
    repo.write(".gitignore", "build/\ndist/\n")
    for folder in (f"src/{odd}", f"src/dist/{odd}", "build/output", "build/kept"):
        with_macro(repo, folder)
    repo.git("add", "--force", "build/kept")
    said = repo.ways("trust").stdout
    assert f"  src/{odd}/.claude" in said and "  build/kept/.claude" in said
    assert "dist/" not in said and "build/output" not in said


def test_a_listed_folder_that_is_no_repository_trusts_nothing_below_it(box):
    with_macro(box, "unpacked")
    box.ways("trust", "--no-pin")
    assert not macro_runs(box, "unpacked")


def test_lint_tells_of_a_nested_way_that_is_off_or_comes_too_late(repo):
    repo.write("a/.claude/ways/quiet.md", "---\npattern: hush\n---\nx")
    repo.write(".claude/ways.yaml", "ways:\n  quiet: false\n")
    for name in ("one", "two", "zzz"):
        repo.write(f"b/.claude/ways/{name}.md", "---\ntrigger: session-start\n---\n" + "word " * 1500)
    linted = repo.ways("author", "lint", check=False)
    assert "quiet is off" in linted.stdout + linted.stderr
    assert "b/.claude/ways/zzz.md:2" in linted.stdout


def test_disabling_by_folder_and_id_gives_the_command_that_works(repo):
    way_in(repo, "apps/web", "source", "globs: src/**")
    done = repo.ways("disable", "apps/web:source", "--project", check=False)
    assert done.returncode == 1
    assert "apps/web, run `ways disable source --project`" in done.stderr
    assert not (repo.project / ".claude/ways.yaml").exists()
    repo.ways("disable", "source", "--project", cwd=repo.project / "apps/web")
    assert not repo.edit("apps/web/src/a.py").text
