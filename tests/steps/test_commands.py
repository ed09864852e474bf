"""`ways macro`, layers, trust and enabled_macros."""

import json
import subprocess
from pathlib import Path

import pytest

SAYS = "steps: [emit: %s]"


@pytest.mark.parametrize("at", range(5))
def test_flags_work_in_any_position(box, at):
    words = ["macro", "run", "export_file", "out"]
    said = json.loads(box.ways(*words[:at], "--json", "--dry-run", *words[at:]).stdout)
    assert said["success"] and said["telemetry"]["dry_run"] and not Path("out").exists()


@pytest.mark.parametrize(
    "words",
    [
        "run absent",
        "run",
        "run transform_json",
        "run git_diff --param nonsense",
        "run git_diff --frobnicate",
        "run --file absent.yaml",
        "dry-run transform_json absent.json a b",
        "info absent",
        "enable absent",
        "define ../up",
        "history --limit many",
        "frobnicate",
    ],
)
def test_every_failure_is_an_envelope_and_exit_1(box, words):
    done = box.ways("macro", *words.split(), "--json", check=False)
    said = json.loads(done.stdout)
    assert done.returncode == 1 and said["success"] is False and said["error"]
    assert said.keys() >= {"macro_name", "output", "telemetry"}
    assert box.ways("macro", *words.split(), check=False).stderr == f"ways: {said['error']}\n"


def test_an_edit_takes_effect_at_once(macros, box):
    for word in ("one", "two", "two"):
        macros.add("say", SAYS % word)
        assert box.ways("macro", "run", "say").stdout == f"{word}\n"


def test_a_subfolder_sees_the_roots_macros_below_its_own(macros, box):
    subprocess.run(["git", "init", "-q", box.project], env=box.env, check=True)
    inner = box.project / "app"
    for name in ("shared", "both"):
        macros.add(name, SAYS % "root", "project")
    box.write(inner / ".claude/macros/both.yaml", SAYS % "inner")
    there = {"cwd": inner, "env": {"CLAUDE_PROJECT_DIR": str(inner)}}

    def said(name):
        done = box.ways("macro", "run", name, check=False, **there)
        return (done.stdout + done.stderr).strip()

    assert "not trusted" in said("shared")
    macros.trust()
    assert (said("shared"), said("both")) == ("root", "inner")
    box.write(".claude/ways.yaml", "enabled_macros: both\n")
    assert "is disabled" in said("shared")


def test_help_lists_only_the_verbs_for_people(box):
    listed = box.ways("macro", "--help").stdout
    assert "backends" in listed and "from-way" not in listed


def test_a_mistyped_verb_gets_a_suggestion(box):
    assert 'did you mean "list"' in box.ways("macro", "lst", check=False).stderr


def test_words_after_two_dashes_are_values(macros, box):
    macros.add("say", "params: {v: {rest: true}}\nsteps: [emit: '{{v}}']")
    assert box.ways("macro", "run", "say", "-5", "--", "--json", "--", "-x").stdout == "-5 --json -- -x\n"


def test_define_info_validate_and_history(box):
    path = Path(box.json("macro", "define", "sizes")["created"])
    assert "already exists" in box.ways("macro", "define", "other", "-o", path, check=False).stderr
    assert box.json("macro", "info", "sizes")["parameters"]["count"]["min"] == 1
    assert "sizes [FOLDER] [COUNT]" in box.ways("macro", "info", "sizes").stdout
    assert all(
        verdict["valid"] and not verdict["warnings"] for verdict in box.json("macro", "validate").values()
    )
    box.write("big", "x" * 9000)
    assert "./big" in box.ways("macro", "run", "sizes", "--session-id", "../../up").stdout
    box.ways("macro", "run", "sizes", "absent", check=False)
    past = box.json("macro", "history", "sizes")
    assert [run["success"] for run in past] == [False, True]
    assert (box.state / "macro-history.jsonl").stat().st_mode & 0o077 == 0
    path.write_text("steps: [emit: '{{typo}}']")
    assert box.ways("macro", "validate", "--file", path, check=False).returncode == 1


def test_layers_shadow_only_once_trusted(macros, box):
    macros.add("git_diff", SAYS % "personal")
    macros.add("git_diff", SAYS % "project", "project")
    path = macros.add("theirs", SAYS % "project", "project")
    macros.add("mine", "steps: [use: theirs]")
    assert macros.text("git_diff") == "personal" and macros.states()["theirs"] == "untrusted"
    assert "not trusted" in macros.error("theirs") and "not trusted" in macros.error("mine")
    assert "not trusted" in box.ways("macro", "run", "--file", path, cwd=box.home, check=False).stderr
    macros.trust(pin=True)
    assert macros.text("git_diff") == macros.text("mine") == "project"
    assert box.ways("--no-workspace-macros", "macro", "run", "git_diff").stdout == "personal\n"
    path.write_text(SAYS % "changed")
    assert "is not trusted" in macros.error("mine") and macros.states()["theirs"] == "untrusted"


def test_an_untrusted_project_cannot_read_through_links(macros, box):
    outside = box.write(box.home / "private.yaml", "description: private\nsteps: [a]")
    macros.add("one", SAYS % "a", "project").with_name("leak.yaml").symlink_to(outside)
    (macros.folders["project"] / "loop").symlink_to(".")
    assert "leak" not in macros.states() and "one" in macros.states()


def test_list_shows_each_state(macros, box):
    for name in ("on", "off", "model", "enable"):
        macros.add(name, SAYS % "a")
    macros.add("broken", "steps: [use: absent]")
    box.config("enabled_macros:\n  global: on, model, gone\n  agents: {Reviewer: [off]}\n")
    assert (
        macros.states().items()
        >= {
            "on": "enabled",
            "off": "disabled (runtime)",
            "gone": "missing",
            "model": "shadowed (built-in)",
            "enable": "invalid",
            "broken": "invalid",
        }.items()
    )
    assert macros.states("--agent-type", "reviewer")["on"] == "locked"
    assert "is disabled" in macros.error("off") and macros.text("model") == "a"


def test_the_most_specific_list_decides_alone(macros, box):
    def enabled(*options, **kwargs):
        return [name for name, state in macros.states(*options, **kwargs).items() if state == "enabled"]

    for name in "abcd":
        macros.add(name, SAYS % name)
    box.config("enabled_macros:\n  global: [a]\n  scopes:\n    subagent: b\n  agents:\n    idle: []\n")
    box.write(box.claude / "agents/critic.md", "---\nname: critic\nenabled_macros: [c]\n---\n")
    inside = ("--scope", "subagent", "--agent-type", "critic")
    assert [enabled(), enabled(*inside[:2]), enabled(*inside)] == [["a"], ["b"], ["c"]]
    assert enabled("--agent-type", "idle") == [] and enabled(env={"WAYS_ENABLED_MACROS": "d"}) == ["d"]
    session = {"CLAUDE_CODE_SESSION_ID": "../s"}
    box.ways("macro", "enable", "d", "--session", env=session)
    assert sorted(enabled(*inside, env=session)) == ["a", "d"] and enabled() == ["a"]
    assert "critic.md" in box.ways("macro", "enable", "d", *inside, check=False).stderr


def test_disable_writes_the_list_and_keeps_comments(macros, box):
    config = box.config("# mine\n")
    box.ways("macro", "disable", "git_diff", "--dry-run")
    box.ways("macro", "enable", "git_diff")
    assert "enabled_macros" not in config.read_text()
    box.ways("macro", "disable", "git_diff")
    assert [name for name, state in macros.states().items() if state != "enabled"] == ["git_diff"]
    box.ways("macro", "enable", "git_diff")
    assert set(macros.states().values()) == {"enabled"} and "# mine" in config.read_text()


def test_an_untrusted_project_can_only_narrow_the_list(macros, box):
    box.config("enabled_macros: git_diff, export_file\n")
    box.write(".claude/ways.yaml", "enabled_macros: git_diff, transform_json\n")
    assert [name for name, state in macros.states().items() if state == "enabled"] == ["git_diff"]
    macros.trust()
    assert macros.states()["transform_json"] == "enabled"


def test_a_misspelt_list_enables_nothing(macros, box):
    box.config("enabled_macros:\n  agent: {critic: []}\n")
    assert 'did you mean "agents"' in macros.error("git_diff")
