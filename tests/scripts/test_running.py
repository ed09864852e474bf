import json
import subprocess
import time

import pytest


def output(box, script, frontmatter="", env=None, **fields):
    box.way("x", f"pattern: zork\nmacro: append\n{frontmatter}", "BODY", macro=script)
    return box.prompt("zork", env=env, **fields).context.removeprefix("[way: x]\nBODY").strip()


def is_gone(pid_file):
    for _ in range(100):
        state = subprocess.run(
            ["ps", "-o", "stat=", "-p", pid_file.read_text().strip()], capture_output=True, text=True
        )
        if state.stdout.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.05)
    return False


def test_a_script_does_not_run_without_the_key(box):
    box.way("x", "pattern: zork", macro='touch "$HOME/ran"')
    assert box.prompt("zork").ids == ["x"]
    assert not (box.home / "ran").exists()


def test_a_macro_runs_in_the_project_root_with_no_input(box):
    (box.project / "sub").mkdir()
    assert output(box, 'echo "$PWD $# [$(cat)]"', cwd=str(box.project / "sub")) == f"{box.project} 0 []"


def test_a_macro_follows_the_agent_into_a_worktree_but_not_into_a_forged_one(box):
    box.git("init", "-q")
    box.git("commit", "-q", "--allow-empty", "-m", "x")
    box.git("worktree", "add", "-q", box.root / "tree")
    box.write(box.root / "forged/.git", (box.root / "tree/.git").read_text())
    box.way("files", "files: ^src/")
    assert output(box, "pwd", cwd=str(box.root / "tree/sub")) == str(box.root / "tree")
    assert output(box, "pwd", cwd=str(box.root / "forged"), session_id="2") == str(box.project)
    assert box.edit(box.root / "tree/src/a.py", cwd=str(box.root / "tree")).ids == ["files"]


def test_a_script_saved_on_windows_runs(box):
    assert output(box, '\ufeff#!/bin/bash\r\nif true; then\r\n  basename "$0"\r\nfi\r\n') == "macro.sh"


def test_macros_of_one_event_run_side_by_side(box):
    for mine, other in ("ab", "ba"):
        script = f'touch "$HOME/{mine}"; until [ -e "$HOME/{other}" ]; do sleep 0.01; done; echo met'
        box.way(mine, "pattern: zork\nmacro: append", macro=script)
    assert box.prompt("zork").context.count("met") == 2


def test_a_subagents_macro_runs_afresh(box):
    box.way("x", "commands: zork\nmacro: append", macro='cat "$HOME/context"')
    for agent, context in (("", "staging"), ("a", "prod")):
        box.write(box.home / "context", context)
        assert box.bash("zork", agent_id=agent).context.endswith(context)


SECRETS = {
    "ANTHROPIC_API_KEY": "k",
    "AWS_PROFILE": "prod",
    "MY_ONE": "1",
    "FILE": "leak",
    "CLAUDE_AGENT_ID": "leak",
    "WAYS_ADR_TOOL": "leak",
    "BASH_ENV": "/x",
}


@pytest.mark.parametrize(
    ("script", "frontmatter", "passed"),
    [
        ("date > /dev/null", "", set()),
        ("echo 'aws is not called' > /dev/null # aws", "", set()),
        ("false && x=$(timeout 2 aws sts get-caller-identity)", "", {"AWS_PROFILE"}),
        (': "$MY_ONE $FILE $WAYS_ADR_TOOL $CLAUDE_AGENT_ID"', "", {"MY_ONE"}),
        (":", "env: [MY_*, FILE]", {"MY_ONE"}),
    ],
)
def test_a_macro_inherits_only_what_it_has_a_reason_to(box, script, frontmatter, passed):
    names = {
        line.partition("=")[0] for line in output(box, f"{script}\nenv", frontmatter, SECRETS).split("\n")
    }
    always = {"CLAUDE_SESSION_ID", "CLAUDE_PROJECT_DIR", "WAYS_SESSIONS_ROOT", "WAYS_SCOPE"}
    assert names - {"PWD", "SHLVL", "_"} == always | {"PATH", "HOME", "LANG", "XDG_RUNTIME_DIR"} | passed


def test_a_ways_env_list_reaches_its_step_macro(box):
    folder = box.way("x", "pattern: zork\nmacro: append\nenv: MY_*").parent
    box.write(folder / "macro.yaml", "steps:\n  - {action: run_command, params: {command: env}}\n")
    said = box.prompt("zork", env=SECRETS).context
    assert "MY_ONE=1" in said and "ANTHROPIC" not in said


def test_computed_variables(box):
    box.write("tools/adr", "").chmod(0o755)
    box.write("scripts/adr", "")
    box.write(
        box.claude / "settings.json", json.dumps({"enabledPlugins": {"b@m": True, "a@m": True, "c@m": True}})
    )
    box.write(".claude/settings.local.json", json.dumps({"enabledPlugins": {"c@m": False}}))
    box.bash("ls", context_window={"context_window_size": 1000})
    box.model_turn(250)
    script = (
        'echo $WAYS_CONTEXT_USED $WAYS_CONTEXT_REMAINING $WAYS_CONTEXT_PCT_REMAINING "$WAYS_ENABLED_PLUGINS"'
    )
    script += ' $WAYS_ADR_TOOL ${WAYS_DOC_TOOL-unset}; ways context --json | grep -o "750"'
    assert output(box, script) == "250 750 75 a@m\nb@m tools/adr unset\n750"


def test_a_prompt_stays_text_however_long_or_odd(box):
    box.way("x", "pattern: zork\nmacro: append", macro='echo "${WAYS_PROMPT:0:30}"')
    assert "$(touch pwned); zork" in box.prompt("$(touch pwned); zork\0\ud800" + "é" * 500_000).context
    assert not (box.project / "pwned").exists()


def test_a_relative_path_entry_does_not_reach_the_projects_programs(box):
    box.write("uname", "#!/bin/sh\necho hijacked").chmod(0o755)
    assert output(box, "uname", env={"PATH": ".::/usr/bin:/bin"}) in ("Linux", "Darwin")


@pytest.mark.parametrize(
    ("script", "note", "cause"),
    [
        ("sleep 60", "timed out after 0.5 s", "macro_timeout"),
        ("yes", "cut short", "make it say less"),
        ("echo partial; echo oops >&2; exit 3", "failed with exit code 3", "oops"),
    ],
)
def test_a_bad_macro_costs_only_its_own_output(box, script, note, cause):
    box.config("macro_timeout: 0.5")
    box.way("bad", "pattern: zork\nmacro: prepend", macro=f'sleep 60 & echo $! > "$HOME/pid"\n{script}')
    box.way("good", "pattern: zork\nmacro: append\nmacro_timeout: 20", macro="echo fine")
    answer = box.prompt("zork")
    assert "Body of bad." in answer.context and note in answer.context and "fine" in answer.context
    assert cause in answer.notice and "oops" not in answer.context
    assert is_gone(box.home / "pid")


def test_a_child_left_behind_is_ended_and_the_output_kept(box):
    assert output(box, 'sleep 60 & echo $! > "$HOME/pid"; echo done') == "done"
    assert is_gone(box.home / "pid")


@pytest.mark.parametrize("env", [{}, {"WAYS_NO_DAEMON": "1"}], ids=["daemon", "alone"])
def test_a_hook_killed_during_a_macro_loses_no_way_and_leaves_no_process(box, env):
    script = '[ -e "$HOME/pid" ] || { echo $$ > "$HOME/p"; mv "$HOME/p" "$HOME/pid"; sleep 60; }'
    box.way("x", "pattern: zork\nmacro: append", macro=f"sleep 0.2; {script}")
    hook = box.spawn(box.payload("UserPromptSubmit", prompt="zork"), env)
    while not (box.home / "pid").exists() and hook.poll() is None:
        time.sleep(0.01)
    hook.kill()
    hook.communicate()
    assert is_gone(box.home / "pid")
    assert [box.prompt("zork", env=env).ids for _ in range(2)] == [["x"], []]


def test_a_postcheck_decides_and_leaves_state_for_the_macro(box):
    folder = '"$WAYS_SESSIONS_ROOT/$CLAUDE_SESSION_ID"'
    box.way(
        "x", "macro: append", macro=f"cat {folder}/found", postcheck=f"grep -o 'TODO [a-z]*' > {folder}/found"
    )
    assert box.edit("a", "fine", event="PostToolUse").raw == box.edit("a", "TODO later").raw == {}
    assert box.edit("a", "TODO later", event="PostToolUse").context.endswith("TODO later")
    box.start("compact")
    assert not (box.runtime / "claude-sessions/s1/found").exists()
