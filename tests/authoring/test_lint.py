import re
from pathlib import Path

import pytest
import yaml

from ways.base.errors import WaysError


@pytest.mark.parametrize(
    ("frontmatter", "severity", "line", "says"),
    [
        ("pattern: (unclosed", "error", 2, "not a valid regex"),
        ("pattern: foo(?!bar)", "error", 2, "look-around"),
        ("pattern: a1\nfiles: *.sql", "error", 3, "is a glob"),
        ("files: src/*.py", "error", 2, "is a glob"),
        ("files: src/{api,web}/index", "error", 2, "is a glob"),
        ("globs: \\.py$", "error", 2, "is a regex"),
        ("globs: '!*.md'", "error", 2, "none can match"),
        ("pattern: deploy|", "error", 2, "matches everything"),
        ("keywords: .*", "error", 2, "session-start"),
        ("pattern: \\w+", "error", 2, "matches everything"),
        ("files: .*", "warning", 2, "matches everything"),
        ("keywords: deploy, release", "warning", 2, "deploy|release"),
        ("pattern: a1\ncomands: make", "error", 3, 'did you mean "commands"'),
        ("pattern: a1\nmarco: append", "error", 3, 'did you mean "macro"'),
        ("pattern: a1\nflavour: mint", "warning", 3, "is ignored"),
        ("pattern: a1\nenabled: false", "warning", 3, "ways disable"),
        ("pattern: a1\ncommands:", "warning", 3, "has no value"),
        ("description: Only a description", "error", 2, "no live trigger"),
        ("scope: agent", "warning", 1, "no live trigger"),
        ("pattern: a1\nmacro: append", "error", 3, "has no script"),
        ("pattern: a1\nscope: everyone", "error", 3, "not one of"),
        ("pattern: a1\nrefire: often", "error", 3, "not a fraction"),
        ("pattern: a1\nhold: true", "warning", 3, "no call to hold"),
        ("pattern: a1\npath: src", "warning", 3, "write globs:"),
        ("pattern: a1\nrequires: [gh]", "warning", 3, "Bash(git status:*)"),
        ("trigger: file-exists", "error", 2, "needs `path:`"),
        ("keywords: [ui, form]", "warning", 2, '"form" (as in "information")'),
        ("pattern: (kubernetes|rust)", "warning", 2, "inside other words"),
        ("pattern: a1\nwhen:\n  branch: ^(?!main)", "error", 4, "look-around"),
        ("pattern: a1\nwhen:\n  project: shop", "error", 3, "can match no project"),
        ("trigger: file-exists\npath: \\.tf$", "error", 3, "is a regex"),
        ("files: ^nowhere/", "warning", 2, "matches no file"),
        ("paths: lib/*.rs", "warning", 2, "matches no file"),
    ],
)
def test_a_mistake_is_reported_on_its_line(author, frontmatter, severity, line, says):
    author.way(frontmatter)
    found = author.findings()
    assert [(s, n) for s, n, message in found if says in message] == [(severity, line)], found
    assert author.run("lint")[0] == (severity == "error")
    assert author.run("lint", "--strict")[0] == 1


@pytest.mark.parametrize(
    "frontmatter",
    [
        "pattern: [zZ]ork|issue #\\d+",
        "description: a: b\nvocabulary: c d\nembed_threshold: 0.3\nscan_exclude: x\nx-team: db",
        "description: A handler\ntrigger:\n  type: attend\n  signals:\n    - build-complete",
        "files: ^src/.*\\.py$",
        "files: /project/src/",
        "files: src/.*",
        "files: src/.*.py",
        "files: node_modules/",
        "globs: ~/notes/**",
        "pattern: \\b(ui|form|api)\\b|migrat|deploy|sql",
        "globs: '*.{py,rs}, docs/**'",
        "commands: ^git commit\nhold: true\nrequires: []",
    ],
)
def test_a_sound_way_is_clean(author, frontmatter):
    author.write("src/app.py", "")
    author.write("docs/guide.md", "")
    author.write("node_modules/left/pad.js", "")
    author.way(frontmatter)
    assert author.run("lint") == (0, "1 way checked: clean.\n")


def test_a_glob_does_not_match_across_two_files(author):
    author.write("src/notes.txt", "")
    author.write("src/deep/app.py", "")
    author.way("globs: src/*.py")
    assert "matches no file" in author.findings()[0][2]


def test_output_is_file_line_message(author):
    author.way("pattern: a1\nfiles: (")
    assert re.match(r"\.claude/ways/demo/demo\.md:3: error: files: ", author.run("lint")[1])


def test_size_is_counted_as_the_host_counts_it(author):
    author.way("pattern: a1", body="\N{ROCKET}" * 5_001)
    ((severity, _, message),) = author.findings()
    assert severity == "warning" and "10,002" in message


def test_a_script_without_the_key_never_runs(author):
    author.way("pattern: a1", script="echo hi\n")
    assert author.findings() == [("error", 1, "macro.sh never runs; add macro: prepend or macro: append")]


@pytest.mark.parametrize(
    ("script", "line"), [("echo a\nfi\necho b\n", 2), ('echo a\necho "open\n', 2), ("[[ a -foo b ]]\n", 1)]
)
def test_shell_syntax_is_checked_without_running_it(author, script, line):
    author.way("pattern: a1\nmacro: append", script=f"touch {author.project}/ran\n{script}")
    (found,) = author.json("lint")["findings"]
    assert (Path(found["file"]).name, found["line"], found["severity"]) == ("macro.sh", line + 1, "error")
    assert not (author.project / "ran").exists()


def test_only_outside_programs_need_requires(author):
    author.write(".claude/ways/_lib.sh", "shared() { :; }\n")
    script = """\ufeff. "$(dirname "$0")/../_lib.sh"
    own() { echo "curl is only text"; }
    own; shared; "$TOOL" x; ./local.sh # nor is wget
    command -v rg && n=$(timeout 2 gh api x | /usr/bin/jq .) && git log
    """
    author.way(
        "pattern: a1\nmacro: append\nrequires: [Bash(git log:*), Bash(dirname *)]",
        script.replace("\n", "\r\n"),
    )
    found = [(severity, line, message.partition(",")[0]) for severity, line, message in author.findings()]
    assert sorted(found) == [("warning", 4, "requires: lacks gh"), ("warning", 4, "requires: lacks jq")]


def test_two_ways_with_one_id_are_both_checked(author):
    author.way("pattern: a1\nfiles: (")
    author.write(".claude/ways/demo.md", "---\npattern: b1\n---\nText")
    messages = " ".join(message for _, _, message in author.findings())
    assert 'the id "demo" is taken' in messages and "not a valid regex" in messages


@pytest.mark.parametrize(
    ("name", "content", "severity", "says"),
    [
        ("a/a.md", "# No fence", "error", "no frontmatter"),
        ("b.md", "# Title\n---\npattern: a1\n---\n", "error", "no frontmatter"),
        ("notes.md", "Notes", "warning", "no frontmatter"),
        ("c.md", "---\npattern: a1\n", "error", "never closed"),
        ("d.md", "---\npattern: a1\n---\nx".encode("utf-16"), "error", "UTF-8"),
        ("core.md", "---\npattern: a1\n---\nx", "warning", "another name"),
        ("e/macro.sh", "echo", "warning", "no way runs"),
        ("f.mdc", "x", "warning", "author import"),
        ("g/g.check.md", "---\ncommands: make\n---\nx", "warning", "## check"),
        ("../ways.yaml", "enabeld: true", "error", 'did you mean "enabled"'),
    ],
)
def test_what_the_hook_skips_is_reported(author, name, content, severity, says):
    (author.project / ".claude/ways").mkdir(parents=True)
    author.write(f".claude/ways/{name}", content)
    assert [(s, says in message) for s, _, message in author.findings()] == [(severity, True)]
    assert author.findings(".") == author.findings()


def test_a_disabled_or_untrusted_way_is_a_note(author):
    author.way("pattern: a1\nmacro: append", script="echo hi\n")
    author.way("pattern: a1", name="off")
    author.write(".claude/ways.yaml", "ways:\n  off: false\n")
    report = author.json("lint")
    assert report["findings"] == []
    assert ["ways trust" in note for note in sorted(report["notes"])] == [True, False]


def test_personal_ways_are_checked_unless_a_path_is_named(author):
    author.write("~/.config/agent-ways/ways/mine.md", "---\npattern: (\n---\nx")
    assert author.run("lint")[0] == 1
    assert author.run("lint", ".")[0] == 0


def test_a_path_chooses_its_ways(author):
    author.way("pattern: (", name="other")
    path = author.way("pattern: a1\nmacro: append", script="fi\n")
    for chosen in (path, path.parent, path.with_name("macro.sh")):
        assert [message[:12] for _, _, message in author.findings(chosen)] == ["shell syntax"]


def test_a_way_outside_any_root_keeps_its_script(author):
    path = author.write("~/drafts/db/db.md", "---\npattern: a1\nmacro: append\n---\nx")
    author.write("~/drafts/db/macro.sh", "echo hi\n")
    for chosen in (path, path.parent, path.parent.parent):
        assert author.run("lint", chosen) == (0, "1 way checked: clean.\n")


def test_a_missing_path_is_refused(author):
    with pytest.raises(WaysError, match="no such file"):
        author.run("lint", "absent")


def test_the_pre_commit_hook_fails_on_a_broken_way(author):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    words = hook["entry"].removeprefix("ways author ").split()
    assert author.run(*words)[0] == 0
    author.way("pattern: (")
    assert author.run(*words)[0] == 1


def test_a_pasted_no_break_space_is_found(author):
    author.way("pattern: a1\nmacro: append", script='echo "5\xa0km"\necho\xa0hi\n')
    assert [(line, "no-break" in message) for _, line, message in author.findings()] == [(2, True)]


def test_a_step_macro_is_validated(author):
    author.way("pattern: a1\nmacro: append")
    author.write(".claude/ways/demo/macro.yaml", "steps:\n  - emit: Hello\n")
    assert author.findings() == []
    author.write(".claude/ways/demo/macro.yaml", "steps:\n  - emit: Hello\n  - use: absent\n")
    assert [(severity, line) for severity, line, _ in author.findings()] == [("error", 3)]
    author.write(".claude/ways/demo/macro.yaml", "name: a\nsteps: b: c\n")
    ((severity, line, message),) = author.findings()
    assert (severity, line) == ("error", 2) and message.startswith("not valid YAML")
