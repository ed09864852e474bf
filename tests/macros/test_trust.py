import pytest


@pytest.fixture(autouse=True)
def _project_way(box):
    box.way("x", "pattern: zork\nmacro: append\nrequires: [Bash(echo:*)]", layer="project", macro="echo RAN")


def runs(box, way="zork"):
    box.session += "x"
    return "RAN" in box.prompt(way).context


def test_an_untrusted_macro_gives_a_note_and_a_postcheck_does_not_run(box):
    box.way("p", "", layer="project", postcheck='touch "$HOME/ran"')
    answer = box.prompt("zork")
    note = (
        f"Note: Project-local macro skipped (add {box.project} to ~/.claude/trusted-project-macros to enable)"
    )
    assert answer.context == f"[way: x]\nBody of x.\n\n{note}"
    assert "ways trust" in answer.notice
    assert box.bash("ls", event="PostToolUse").ids == []
    assert "RAN" not in box.ways("show", "way", "x").stdout
    assert not (box.home / "ran").exists()


@pytest.mark.parametrize(
    ("line", "trusted"),
    [
        ("{project}", True),
        ("\ufeff# mine\r\n\r\n  {project}/  \r\n", True),
        ("{project} # why", True),
        ('"{project}"', True),
        ("~/link", True),
        ("# {project}", False),
        ("{project}/..", False),
        ("{project}-other", False),
        (".", False),
    ],
)
def test_lines_of_the_trust_list(box, line, trusted):
    (box.home / "link").symlink_to(box.project)
    box.write(box.claude / "trusted-project-macros", line.format(project=box.project))
    assert runs(box) is trusted


def test_a_relative_config_folder_does_not_let_a_project_trust_itself(box):
    box.write("conf/trusted-project-macros", str(box.project))
    assert "RAN" not in box.prompt("zork", env={"CLAUDE_CONFIG_DIR": "conf", "WAYS_NO_DAEMON": "1"}).context


@pytest.mark.parametrize(
    "changed", ["x/macro.sh", "x/x.md", "x/helper.py", "x/lib/deep.sh", "_lib/shared.sh"]
)
def test_a_change_holds_the_script_until_it_is_trusted_again(box, changed):
    assert ".claude/ways/x/macro.sh" in box.ways("trust").stdout
    assert runs(box)
    path = box.roots["project"] / changed
    box.write(path, (path.read_text() if path.exists() else "") + "\n# changed\n")
    answer = box.prompt("zork", session_id="new")
    assert "RAN" not in answer.context and "Body of x." in answer.context
    assert f"held: .claude/ways/{changed} changed" in answer.notice
    box.ways("trust")
    assert runs(box)


def test_a_new_script_is_held_and_other_ways_are_not(box):
    box.ways("trust")
    box.way("y", "pattern: other\nmacro: append", layer="project", macro="echo RAN")
    box.way("x/child", "pattern: child", layer="project")
    assert (runs(box), runs(box, "other")) == (True, False)


def test_a_script_that_uses_another_folder_is_held_with_it(box):
    box.way("y", "pattern: other\nmacro: append", layer="project", macro='. "$(dirname "$0")/../x/macro.sh"')
    box.ways("trust")
    assert runs(box, "other")
    box.write(box.roots["project"] / "x/macro.sh", "echo RAN again")
    assert not runs(box, "other")


def test_a_damaged_record_holds_everything(box):
    box.ways("trust")
    next((box.state / "trust").iterdir()).write_text("{")
    assert not runs(box)


def test_no_pin_trusts_the_path_and_untrust_undoes_it(box):
    listing = box.write(box.claude / "trusted-project-macros", "# mine\r\n/other")
    box.ways("trust")
    box.ways("trust", "--no-pin")
    box.write(box.roots["project"] / "x/macro.sh", "echo RAN again")
    assert runs(box)
    box.ways("untrust")
    assert not runs(box)
    assert listing.read_bytes() == b"# mine\r\n/other\n"
