"""Prompts and tool calls under the real Codex."""

import re
import subprocess

from tests.real_client import harness as claude
from tests.real_codex.fixture import both_modes
from tests.real_codex.harness import bash, js, patch, shell_js

TWO_FILES = "*** Add File: db/001.sql\n+DROP TABLE t;\n*** Update File: web/app.ts\n@@\n-old\n+new"


def times_sent(run, needle, lane="main"):
    return sum(text.count(needle) for _, text in run.lane(lane)[-1].find(needle))


def four_ways(box):
    box.way("t/asked", "pattern: zebra", "ASKED")
    box.way("t/sql", "files: '\\.sql$'\ncontent: DROP", "SQL-EDIT")
    box.way("t/web", "globs: [web/*.ts]", "WEB-EDIT")
    box.way("t/read", "reads: 'notes/plan\\.txt$'", "READ-IT")
    box.write("project/web/app.ts", "old\n")
    box.write("project/notes/plan.txt", "plan\n")


@both_modes
def test_a_prompt_both_files_of_a_patch_and_a_shell_read_each_bring_their_way_once(codex):
    four_ways(codex)
    read = bash("sed -n 1,20p plan.txt", workdir="notes")
    run = codex.run(["a zebra", "another zebra"], [patch(TWO_FILES), read, read, "done"])
    bodies = ("ASKED", "SQL-EDIT", "WEB-EDIT", "READ-IT")
    assert [run.first_seen(body) for body in bodies] == [0, 1, 1, 2]
    assert [times_sent(run, body) for body in bodies] == [1, 1, 1, 1]
    assert (codex.project / "web/app.ts").read_text() == "new\n"


@both_modes
def test_a_patch_in_a_shell_heredoc_is_an_edit_where_the_shell_went(codex):
    four_ways(codex)
    heredoc = "cd web && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: b.ts\n+b\n*** End Patch\nEOF"
    assert codex.run("go", [bash(heredoc), "done"]).first_seen("WEB-EDIT") == 1


@both_modes
def test_a_held_call_and_the_rest_of_its_response_wait_and_then_run(codex):
    codex.way("t/hold", "commands: '^touch first'\nhold: true", "READ-FIRST")
    calls = [bash("touch first"), patch("*** Add File: second\n+2")]  # a shell call would run side by side
    seen = []

    def look(_):
        seen.extend(codex.project.glob("[fs]*"))
        return calls

    run = codex.run("go", [calls, look, "done"])
    assert run.first_seen("READ-FIRST") == 1
    assert seen == []
    assert (codex.project / "first").exists() and (codex.project / "second").exists()


def test_a_script_that_catches_the_refusal_still_gets_the_way_and_cannot_go_on(codex):
    codex.way("t/hold", "commands: '^touch first'\nhold: true", "READ-FIRST")
    commands = ("touch first", "touch first", "touch second", "echo $((6 * 7))x")
    stubborn = js("".join(f"try {{ {shell_js(command)} }} catch (e) {{}}\n" for command in commands))
    run = codex.run("go", [stubborn, "done"])
    assert run.first_seen("READ-FIRST") == 1
    assert not list(codex.project.glob("[fs]*"))
    assert run.first_seen("42x") == 1  # it only looks


@both_modes
def test_a_patch_in_a_heredoc_is_held_once(codex):
    codex.way("t/hold", "globs: '*.sql'\nhold: true", "READ-FIRST")
    call = bash("apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.sql\n+a\n*** End Patch\nEOF")
    run = codex.run("go", [call, bash("test -e a.sql || echo $((6 * 7))x"), call, "done"])
    assert (run.first_seen("READ-FIRST"), run.first_seen("42x")) == (1, 2)
    assert (codex.project / "a.sql").exists()


@both_modes
def test_a_failed_command_and_claudes_tool_names_fire_their_ways(codex):
    codex.way("t/failed", "tool_name: Bash\ntool_event: PostToolUseFailure", "IT-FAILED")
    codex.way("t/written", "tool_name: ^Write$", "NEW-FILE")
    run = codex.run("go", [bash("true"), bash("exit 3"), patch("*** Add File: a\n+a"), "done"])
    assert [run.first_seen("IT-FAILED"), run.first_seen("NEW-FILE")] == [2, 3]


def test_a_postcheck_sees_each_file_of_a_patch(codex):
    four_ways(codex)
    codex.way("t/after", "pattern: never-said", "AFTERWARDS")
    script = '[[ $FILE == */app.ts ]] && grep -q "\\"file_path\\":\\"$FILE\\""'
    codex.write("home/.config/agent-ways/ways/t/after/postcheck.sh", script)
    assert codex.run("go", [patch(TWO_FILES), "done"]).first_seen("AFTERWARDS") == 1


def test_a_call_in_another_folder_still_gets_the_sessions_ways(codex):
    codex.write("project/.claude/ways/t/own/way.md", "---\ncommands: ^date\n---\nPROJECT-WAY\n")
    assert codex.run("go", [bash("date", workdir=str(codex.home)), "done"]).first_seen("PROJECT-WAY") == 1


def test_a_long_way_in_japanese_arrives_whole(codex):
    body = "規則を守る。" * 1500 + "THE-END"
    codex.way("t/long", "pattern: zebra", body)
    assert codex.run("a zebra", ["done"]).first_seen(body) == 0


def test_a_way_for_the_end_of_the_turn_prolongs_it_once(codex):
    codex.way("t/last", "commands: ^touch\nat: stop", "BEFORE-YOU-STOP")
    run = codex.run(
        ["go", "again"], [bash("touch a"), "done", "now done", bash("touch b"), "done", "now done"]
    )
    assert (run.first_seen("BEFORE-YOU-STOP"), run.first_seen("applies again")) == (2, 5)
    assert len(run.lane()) == 6


def test_a_claim_in_the_reply_is_excused_only_by_a_command_that_succeeded(codex):
    codex.way("t/claim", "reply: it is there\nunless:\n  commands: ^ls", "LOOK-FIRST")
    run = codex.run(["go", "again"], [bash("ls ."), "It is there.", bash("ls absent"), "It is there.", "No."])
    assert (run.first_seen("LOOK-FIRST"), len(run.lane())) == (4, 5)


def test_a_commit_with_a_secret_is_held_with_a_finding(codex):
    codex.write("project/a.py", 'TOKEN = "ghp_' + "a1B2c3D4e5F6" * 3 + '"\n')
    run = codex.run("go", [bash("git add a.py && git commit -m 'Add a'"), "done"])
    assert run.first_seen("would add what looks like a secret, in: `a.py`") == 1
    assert run.first_seen("Unconfirmed") is None


def test_one_set_of_ways_arrives_at_the_same_moments_under_both_clients(codex, client):
    subprocess.run(["git", "init", "-q", client.project], env=client.env, check=True)
    for box in (codex, client):
        four_ways(box)
        box.way("t/hold", "commands: '^touch first'\nhold: true", "READ-FIRST")
        box.way("t/always", "trigger: session-start", "ALWAYS")
        box.way("t/failed", "output: No such file", "MISSING")
    commands = ["cat notes/plan.txt", "touch first", "touch first", "ls nothing"]
    prompts = ["a zebra", "/compact", "a zebra again"]
    edits = [
        claude.tool("Write", file_path=str(client.project / "db/001.sql"), content="DROP TABLE t;"),
        claude.tool("Write", file_path=str(client.project / "web/b.ts"), content="b"),
    ]
    allowed = ("--allowedTools", "Bash", "Write")
    under_claude = client.run(prompts, [edits, *map(claude.bash, commands), "done", "done"], args=allowed)
    under_codex = codex.run(prompts, [patch(TWO_FILES), *map(bash, commands), "done", "done"])

    def titles(run):
        return [
            sorted(title for _, text in request.find("[way: ") for title in re.findall(r"\[way: .+?\]", text))
            for request in run.lane()
        ]

    assert titles(under_codex) == titles(under_claude)
    assert len(titles(under_codex)[5]) >= 7
