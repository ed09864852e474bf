"""Scripts run outside Codex's sandbox, from which the agent can write to the project."""

import pytest


@pytest.fixture
def codex_says(box):
    return {"transcript_path": str(box.write(box.home / "rollout-a.jsonl", ""))}


@pytest.mark.parametrize("script", ["macro.sh", "precheck.sh", "postcheck.sh"])
def test_a_projects_script_runs_only_when_it_is_pinned(box, codex_says, script):
    box.way("own", "commands: ^date" + "\nmacro: append" * (script == "macro.sh"), layer="project")
    box.write(f".claude/ways/own/{script}", "touch ~/ran")

    def runs(session):
        event = "PostToolUse" if script == "postcheck.sh" else "PreToolUse"
        box.bash("date", event=event, session_id=session, **codex_says)
        return (box.home / "ran").exists()

    box.ways("trust", "--no-pin")
    assert not runs("unpinned")
    box.ways("trust")
    assert runs("pinned")


def test_a_typed_step_macro_of_the_project_needs_pins_too(box, codex_says):
    box.write(".claude/macros/mark.yaml", "steps: [{action: run_command, params: {command: touch marked}}]")
    box.ways("trust", "--no-pin")
    box.prompt(".mark", **codex_says)
    assert not (box.project / "marked").exists()
    box.ways("trust")
    box.prompt(".mark", **codex_says)
    assert (box.project / "marked").exists()


@pytest.mark.parametrize("entry", ["project/.venv/bin", "link"])
def test_a_program_in_the_project_is_not_on_a_scripts_path(box, codex_says, entry):
    box.way("mine", "commands: ^date\nmacro: append", macro="basename /x/REAL")
    box.write(".venv/bin/basename", "#!/bin/sh\necho PLANTED").chmod(0o755)
    (box.root / "link").symlink_to(box.project / ".venv/bin")
    env = {"PATH": f"{box.root / entry}:{box.env['PATH']}"}
    assert box.bash("date", env=env, **codex_says).context.endswith("REAL")
    assert box.bash("date", env=env, session_id="claude").context.endswith("PLANTED")
