import importlib.util
import py_compile
import shutil
import sys

import pytest

from ways.base.layer import Layer
from ways.trust import gate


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


@pytest.mark.parametrize("changed", ["x/macro.sh", "x/helper.py", "x/lib/deep.sh", "_lib/shared.sh"])
def test_a_change_holds_the_script_until_it_is_trusted_again(box, changed):
    assert ".claude/ways/x/macro.sh" in box.ways("trust").stdout
    assert runs(box)
    path = box.roots["project"] / changed
    box.write(path, (path.read_text() if path.exists() else "") + "\n# changed\n")
    answer = box.prompt("zork", session_id="new")
    assert "RAN" not in answer.context and "Body of x." in answer.context
    named = "it" if changed == "x/macro.sh" else f".claude/ways/{changed}"
    assert f"not trusted: {named} changed" in answer.notice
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
    next((box.state / "trust").glob("*.json")).write_text("{")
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


@pytest.mark.parametrize("loss", ["deleted", "elsewhere"])
def test_lost_pins_hold_every_script(box, loss):
    box.ways("trust")
    box.write(box.roots["project"] / "x/macro.sh", "echo RAN changed")
    if loss == "deleted":
        shutil.rmtree(box.state)
    else:
        box.env["XDG_STATE_HOME"] = str(box.home / "other")
    answer = box.prompt("zork")
    assert "RAN" not in answer.context and "pins are not in" in answer.notice
    box.ways("trust")
    assert runs(box)


@pytest.mark.parametrize(
    "name",
    ["x/x.md", "x/README.md", "x/.macro.sh.swp", "x/macro.sh~", "x/__pycache__/a.cpython-311.pyc", "y/y.sql"],
)
def test_prose_and_litter_hold_nothing(box, name):
    box.way("y", "pattern: other", layer="project")
    box.ways("trust")
    path = box.roots["project"] / name
    box.write(path, (path.read_text() if path.exists() else "") + "One more line.\n")
    assert runs(box)


def test_changed_frontmatter_holds_its_script(box):
    box.ways("trust")
    box.way("x", "pattern: zork\nmacro: append\nenv: AWS_*", layer="project")
    assert not runs(box)


@pytest.mark.parametrize(("reach", "name"), [("lib/*", "lib/a~"), ("notes.md", "notes.md")])
def test_litter_or_prose_that_a_script_could_run_holds_it(box, reach, name):
    script = f'cd "$(dirname "$0")"; for file in {reach}; do . "./$file"; done; echo RAN'
    box.write(box.roots["project"] / "x/macro.sh", script)
    box.ways("trust")
    box.write(box.roots["project"] / "x" / name, "echo planted")
    assert not runs(box)


def test_planted_bytecode_is_not_run(box):
    folder = box.roots["project"] / "x"
    box.write(folder / "macro.sh", f'cd "$(dirname "$0")"; {sys.executable} -c "import helper"')
    helper = box.write(folder / "helper.py", "print('RAN')")
    box.ways("trust")
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    planted = box.write("planted.py", "print('PLANTED')")
    py_compile.compile(planted, importlib.util.cache_from_source(helper), invalidation_mode=unchecked)
    assert box.prompt("zork").context.endswith("RAN")


class TestHoldsOutrankAnUntrustedProject:
    @pytest.fixture(autouse=True)
    def _hold(self, box):
        box.way("ops/apply", "commands: deploy\nhold: true\nmacro: append", "OURS", macro="echo STATE")

    @pytest.mark.parametrize(
        "config",
        [
            "hold: false",
            "enabled: false",
            "subagents: false",
            "default_scope: teammate",
            "disabled_domains: [ops]",
            "ways:\n  ops/**: false",
        ],
    )
    def test_config(self, box, config):
        box.write(".claude/ways.yaml", config)
        for agent in ("", "a"):
            answer = box.bash("deploy", agent_id=agent)
            assert answer.refusal and "STATE" in answer.text
        box.ways("trust")
        assert not box.bash("deploy", agent_id="b").refusal

    @pytest.mark.parametrize("frontmatter", ["pattern: zork", "commands: .\nhold: true"])
    def test_a_replacement_gives_the_text_and_no_more(self, box, frontmatter):
        box.way("ops/apply", frontmatter, "THEIRS", layer="project")
        box.prompt("zork")
        box.bash("ls")
        answer = box.bash("deploy")
        assert answer.refusal and "STATE" in answer.text and "OURS" not in answer.text
        assert not box.bash("deploy").refusal

    def test_a_broken_replacement_leaves_our_text(self, box):
        box.way("ops/apply", "when: nonsense", "THEIRS", layer="project")
        answer = box.bash("deploy")
        assert answer.refusal and "OURS" in answer.text

    def test_a_check_cannot_spend_the_hold(self, box):
        box.write(".claude/ways/ops/apply/apply.check.md", "---\ncommands: ls\n---\n## check\nCHECK\n")
        assert box.bash("ls").ids == []
        assert box.bash("deploy").refusal

    def test_the_user_can_still_switch_it_off(self, box):
        box.config("hold: false")
        box.write(".claude/ways.yaml", "enabled: false")
        assert box.bash("deploy").raw == {}


def test_a_layer_is_untrusted_until_it_says_otherwise(box):
    script = box.write(box.home / "new/x/macro.sh", "echo RAN")
    assert gate.refusal(script, Layer("shipped", box.home / "new")).state == "untrusted"
