"""What users of other hook and rule tools have reported, where no other test covers it."""

import json
import re
import sys

from ways.catalog.parse import MAX_MACRO_TIMEOUT
from ways.hosts.claude.setup import plugin


def test_a_path_rule_fires_for_a_file_that_does_not_exist_yet(box):
    box.way("x", "paths: src/**/*.ts")
    assert box.edit("src/new/file.ts").ids == ["x"]


def test_a_file_reached_through_bash_fires(box):
    box.way("x", "globs: '*.ts'")
    assert box.bash("sed -i s/a/b/ a.ts").ids == ["x"]


def test_a_machine_prompt_does_not_take_a_waiting_way(box):
    box.way("a", "pattern: zork", "x" * 6000)
    box.way("b", "pattern: zork", "x" * 6000)
    prompts = ("zork", "<cross-session-message>", "hello")
    assert [box.prompt(prompt).ids for prompt in prompts] == [["a"], [], ["b"]]


def test_ways_are_found_from_a_subfolder(box):
    box.way("x", "pattern: zork", layer="project")
    deep = box.write("a/b/file", "").parent
    assert box.prompt("zork", cwd=str(deep)).ids == ["x"]
    assert [way["id"] for way in box.json("list", cwd=deep)] == ["x"]


def test_without_a_project_variable_the_project_is_the_working_directory(box):
    box.way("x", "pattern: zork", layer="project")
    assert box.prompt("zork", env={"CLAUDE_PROJECT_DIR": None}).ids == ["x"]


def test_the_locale_does_not_corrupt_text(box):
    box.way("x", "pattern: größe\nmacro: append", "日本語", macro='echo "$WAYS_PROMPT"')
    data = json.dumps(box.payload("UserPromptSubmit", prompt="GRÖßE"), ensure_ascii=False).encode()
    out, _ = box.spawn(data, {"LANG": "C", "LC_ALL": "C"}).communicate()
    assert out.isascii() and json.loads(out)["hookSpecificOutput"]["additionalContext"].endswith(
        "日本語\n\nGRÖßE"
    )


def matches(matcher, tool):
    """As Claude Code reads a matcher: a list of whole names, or else a regex."""
    if re.fullmatch(r"[\w|]+", matcher):
        return tool in matcher.split("|")
    return bool(re.search(matcher, tool))


def test_each_event_has_one_process_with_a_recorded_interpreter_and_time_to_spare():
    for groups in plugin.hooks()["hooks"].values():
        for tool in ("Bash", "BashOutput", "NotebookEdit", "mcp__db__Read"):
            [[handler]] = [group["hooks"] for group in groups if matches(group.get("matcher", ""), tool)]
            assert handler["command"] == sys.executable and handler["timeout"] > MAX_MACRO_TIMEOUT


def test_install_writes_only_its_own_folder_through_a_linked_config_folder(box):
    (box.home / "dotfiles").mkdir()
    box.claude.symlink_to(box.home / "dotfiles")
    box.ways("install", "--no-model")
    assert box.claude.is_symlink() and (box.home / "dotfiles/skills/ways/hooks/hooks.json").exists()
    assert list(box.project.iterdir()) == []


def test_untracked_ways_still_apply_in_an_entered_worktree(box):
    box.git("init", "-q")
    box.git("commit", "-q", "--allow-empty", "-m", "x")
    box.git("worktree", "add", "-q", "-b", "side", box.root / "tree")
    box.way("x", "pattern: zork\nwhen:\n  branch: side", layer="project")
    assert (box.prompt("zork").ids, box.prompt("zork", cwd=str(box.root / "tree")).ids) == ([], ["x"])


def test_another_editors_payload_is_ignored(box):
    box.way("x", "commands: ls\nhold: true")
    foreign = {
        "hook_event_name": "beforeShellExecution",
        "command": "ls",
        "workspace_roots": [str(box.project)],
    }
    assert box.finish(box.spawn(b"\xef\xbb\xbf" + json.dumps(foreign).encode())).raw == {}


def test_a_hook_wired_twice_sends_each_way_once(client):
    client.settings(**json.loads(client.ways("install", "--print")))
    client.way("word", "pattern: zork", "WORD-WAY")
    [request] = client.run("zork", ["done"]).lane()
    assert [json.dumps(request.body).count(text) for text in ("WORD-WAY", "Available Ways")] == [1, 1]
