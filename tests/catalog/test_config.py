import pytest


@pytest.mark.parametrize(
    "text",
    [
        "enabled: false",
        "disabled_domains: [d]",
        "ways:\n  d/**: false",
        "ways:\n  d/x:\n    enabled: no",
        "ways: {d/x: false}",
        "default_scope: subagent",
    ],
)
def test_config_turns_a_way_off(box, text):
    box.way("d/x", "pattern: zork")
    box.write(".claude/ways.yaml", f"\ufeff---\n{text}\n".replace("\n", "\r\n"))
    assert box.prompt("zork").raw == {}
    box.write(".claude/ways.yaml", "")
    assert box.prompt("zork").ids == ["d/x"]


def test_a_projects_toggle_beats_a_personal_one(box):
    box.way("d/x", "pattern: zork")
    box.ways("disable", "d/x")
    assert box.prompt("zork").ids == []
    box.ways("enable", "d/**", "--project")
    assert box.prompt("zork").ids == ["d/x"]


def test_editing_toggles_keeps_comments_line_ends_and_links(box):
    box.way("a", "pattern: zork")
    box.way("d/b", "pattern: zork")
    real = box.write("real.yaml", "# mine\r\nhold: false  # no holds\r\nways:\r\n    a: false # why\r\n")
    (box.project / ".claude").mkdir()
    (box.project / ".claude/ways.yaml").symlink_to(real)
    box.ways("enable", "a", "--project")
    box.ways("disable", "**/b", "--project")
    assert (
        real.read_bytes()
        == b"# mine\r\nhold: false  # no holds\r\nways:\r\n    a: true # why\r\n    '**/b': false\r\n"
    )


def test_a_toggle_that_covers_no_way_here_says_what_may_be_meant(box):
    box.way("deploy", "pattern: zork")
    assert "no way here has that id; did you mean 'deploy'?" in box.ways("disable", "depoly").stderr


def test_a_file_of_comments_keeps_them(box):
    box.way("a", "pattern: zork")
    path = box.write(".claude/ways.yaml", "# nothing yet")
    box.ways("disable", "a", "--project")
    assert path.read_text() == "# nothing yet\nways:\n  a: false\n"


def test_bad_keys_and_values_are_reported_with_their_lines(box):
    box.way("x", "pattern: zork\nmacro: append", layer="project", macro="echo ran")
    box.write(
        ".claude/ways.yaml", "enabeld: true\nhold: maybe\nmodel: /tmp\nproject_macros: true\nways:\n  a: 3\n"
    )
    answer = box.prompt("zork")
    for expected in (
        ':1: unknown key "enabeld"; did you mean "enabled"',
        ":2: hold",
        ":3: model",
        ":4: unknown",
        ":6: ways",
    ):
        assert f"ways.yaml{expected}" in answer.notice
    assert "macro skipped" in answer.context


def test_a_trusted_projects_config_that_links_out_of_it_is_never_quoted(box):
    secret = box.write(box.home / "secrets", "SESAME=1\nsesame_key: x\nbudget: SESAME\n")
    box.ways("trust")
    (box.project / ".claude").mkdir(exist_ok=True)
    (box.project / ".claude/ways.yaml").symlink_to(secret)
    said = box.prompt("hello").notice + box.ways("author", "lint", check=False).stdout
    assert "ways.yaml:1" in said and "sesame" not in said.lower()
