"""Triggers on the arguments of an MCP call."""


def test_content_narrows_tool_name_to_calls_whose_arguments_have_it(box):
    box.way("x", "tool_name: ^mcp__db\ncontent: drop\\s+table\nhold: true")
    assert box.tool("mcp__db__query", {"sql": "select 1"}).raw == {}
    assert box.tool("mcp__chat__post", {"text": "drop table a"}).raw == {}
    assert box.tool("mcp__db__query", {"batch": [{"sql": "DROP\nTABLE a"}]}).refusal


def test_file_triggers_see_a_path(box):
    box.way("written", "files: ^gen/\nhold: true")
    box.way("read", "reads: ^gen/")
    box.way("text", "globs: '*.py'\ncontent: eval")
    assert box.tool("mcp__fs__read_file", {"path": "gen/a.py"}).ids == ["read"]
    edits = [{"oldText": "eval", "newText": "safe"}]
    assert box.tool("mcp__fs__edit_file", {"path": "a.py", "edits": edits}).raw == {}
    answer = box.tool("mcp__ide__createFile", {"filePath": str(box.project / "gen/a.py"), "text": "eval"})
    assert answer.refusal and answer.ids == ["written", "text"]


def test_a_guarded_path_cannot_hide_behind_many_others(box):
    paths = [f"src/{number}.py" for number in range(300)]
    assert box.tool("mcp__fs__delete_files", {"paths": paths}).raw == {}
    box.way("x", "files: ^gen/\nhold: true")
    assert box.tool("mcp__fs__delete_files", {"paths": paths[:200]}).raw == {}
    assert box.tool("mcp__fs__read_files", {"paths": paths}).raw == {}
    assert "over 200 files" in box.tool("mcp__fs__delete_files", {"paths": [*paths, "gen/a.py"]}).refusal


def test_a_path_does_not_keep_a_tool_from_being_held(box):
    box.way("x", "tool_name: publish\nhold: true")
    assert box.tool("mcp__site__publish", {"path": "dist"}).refusal
