"""Macros called from a way and from a prompt, through the real hook."""

from pathlib import Path

import pytest

from ways.base.project import Project
from ways.steps import allowed, prompt
from ways.steps import stubs as menu_stubs
from ways.steps.model import Caller

SAY = """
description: Repeat
params: {first: {}, more: {rest: true, default: ''}}
steps: [emit: '<{{first}}|{{more}}>']
"""


def way(box, text, layer="personal"):
    box.write(box.way("state", "pattern: zork\nmacro: append", layer=layer).with_name("macro.yaml"), text)


def blocked(answer):
    assert answer.raw.get("decision") == "block", answer.raw
    return answer.raw["reason"]


def test_a_way_runs_its_step_macro(macros, box):
    macros.add(
        "shared",
        "steps: [{action: run_command, params: {command: 'echo $WAYS_PROMPT $CLAUDE_SESSION_ID; env'}}]",
    )
    way(box, "steps: [emit: Heading, use: shared]")
    context = box.prompt("zork now", env={"API_KEY": "hush"}).context
    assert "Heading\nzork now s1" in context and "hush" not in context


@pytest.mark.parametrize(
    ("used", "problem"),
    [
        ("steps: [Hello]", "never starts a model"),
        ("steps: [emit: a]\nagent_hints: {danger_level: dangerous}", "dangerous"),
    ],
)
def test_a_way_runs_no_model_and_nothing_dangerous(macros, box, used, problem):
    macros.add("used", used)
    way(box, "steps: [{action: run_command, params: {command: touch ran}}, use: used]")
    answer = box.prompt("zork")
    assert "Body of state" in answer.context and problem in answer.notice and not Path("ran").exists()


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (".say a", "<a|>"),
        ("/say 'a b' c", "<a b|c>"),
        ('/ways:say a "b c"', "<a|b c>"),
        (".macro say it's what's  \"new\"\n  today? C:\\x", "<it's|what's  \"new\"\n  today? C:\\x>"),
        (".say --param more='x y' a", "<a|x y>"),
        (".say a -- --dry-run", "<a|--dry-run>"),
        (".say a why --yes works", "<a|why --yes works>"),
        (".say a b c --dry-run", "Dry run of say"),
        (".say", "usage: say FIRST [MORE...]"),
        (".macro sey", 'did you mean "say"'),
        (".macro", "say  [personal, isolated, enabled]  Repeat"),
        (".list macros", "git_diff"),
        (".say " + "é" * 200_000, "limited to 100,000 bytes"),
    ],
    ids=range(13),
)
def test_a_typed_macro_answers_without_the_model(macros, box, typed, said):
    macros.add("say", SAY)
    assert said in blocked(box.prompt(typed))


def test_other_prompts_are_left_alone(macros, box):
    for name in ("model", "mine"):
        macros.add(name, "steps: [emit: ran]")
    box.write(".claude/commands/mine.md", "The user's own.")
    for text in (
        ".env is missing",
        "./model",
        "...",
        "/etc/hosts",
        ".list the files",
        "/model",
        "/mine",
        ".mine.txt",
    ):
        assert prompt.launch(text, Project(box.project), "s", "") is None
    macros.add("env", "steps: [emit: ran]", "project")
    for text, notice in ((".model", ".macro model"), (".env is missing", "not trusted")):
        answer = box.prompt(text)
        assert notice in answer.notice and "decision" not in answer.raw
    assert blocked(box.prompt(".macro model")) == "ran"


def test_a_live_macro_speaks_to_the_session(macros, box):
    macros.add("look", "isolated: false\nsteps: ['.file `seq 5000` -- Count these']")
    answer = box.prompt(".look")
    assert "decision" not in answer.raw and "Count these" in answer.context
    assert "Cut short" in answer.context and "`ways macro run " in answer.context


def test_lists_are_changed_from_a_prompt(macros, box):
    macros.add("say", SAY)
    box.prompt(".macro disable say --session")
    assert "is locked" in blocked(box.prompt(".say a"))
    assert blocked(box.prompt(".say a", session_id="other")) == "<a|>"
    box.prompt(".set enabled_macros null --session")
    box.prompt(".set enabled_macros git_diff,export_file")
    assert "is disabled" in blocked(box.prompt(".say a"))
    box.prompt(".macro enable say")
    assert blocked(box.prompt(".say a")) == "<a|>"


def test_an_agents_list_applies_to_its_bash_calls(box):
    box.config("enabled_macros:\n  agents: {critic: [git_diff]}\n")

    def refusal(command, agent_type="critic"):
        return allowed.refusal_in_shell(command, Project(box.project), Caller("s", agent_type, "subagent"))

    assert "locked" in refusal("cd x && ways --json macro run --scope agent export_file a")
    assert not refusal("ways macro run git_diff") and not refusal("echo ways macro run export_file")
    assert not refusal("ways macro run export_file", "other")
    assert "locked" in box.bash("ways macro run export_file a", agent_id="a1", agent_type="critic").refusal


def test_an_agents_list_applies_although_subagents_get_no_ways(box):
    box.config("subagents: false\nenabled_macros:\n  agents: {critic: [git_diff]}\n")
    critic = {"agent_id": "a1", "agent_type": "critic"}
    assert "locked" in box.bash("ways macro run export_file a", **critic).refusal
    assert not box.bash("ways macro run git_diff", **critic).refusal


def test_stubs_follow_the_macros(macros, box):
    def stubs():
        menu_stubs.sync(Project(box.project))
        return {path.parent.name for path in folder.glob("*/SKILL.md")}

    folder = box.claude / "skills/ways/skills"
    assert stubs() == set()
    box.ways("install", "--no-model")
    bundled = stubs()
    say, *_ = (macros.add(name, SAY) for name in ("say", "model", "mine", "handmade"))
    macros.add("theirs", SAY, "project")
    box.write(box.claude / "commands/mine.md", "The user's own.")
    handmade = box.write(folder / "handmade/SKILL.md", "Not ours.")
    assert "git_diff" in bundled and stubs() - bundled == {"say", "handmade"}
    assert 'description: "Repeat"' in (folder / "say/SKILL.md").read_text()
    macros.trust()
    say.unlink()
    assert stubs() - bundled == {"theirs", "handmade"}
    menu_stubs.sync(Project(box.home))
    assert (folder / "theirs").exists()
    menu_stubs.remove()
    assert sorted(folder.glob("*/*")) == [folder / "adopt/SKILL.md", handmade]
    assert handmade.read_text() == "Not ours."
