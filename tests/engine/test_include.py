"""`include:` as a session meets it."""

import json
import os

import pytest

GUIDE = "# Guide\n\n## Testing\nUse pytest.\n\n### Fixtures\nKeep them small.\n\n## C# style\nBraces.\n"


def including(box, what, more="", layer="project", body=""):
    return box.way("x", f"pattern: zork\ninclude: {what}\n{more}", body, layer=layer)


def record(box, **row):
    box.transcript.parent.mkdir(exist_ok=True)
    with box.transcript.open("a") as file:
        print(json.dumps(row), file=file)


@pytest.mark.parametrize("text", [GUIDE, "\ufeff" + GUIDE.replace("\n", "\r\n")])
def test_sections_and_files_follow_the_body(box, text):
    box.write("guide.md", text)
    box.write("C#/notes.md", "---\ntitle: x\n---\nNotes.\n")
    including(box, "\n  - guide.md#testing\n  - guide.md#C# style\n  - C#/notes.md", body="First.")
    sections = "## Testing\nUse pytest.\n\n### Fixtures\nKeep them small.\n\n## C# style\nBraces."
    assert box.prompt("zork").context == f"[way: x]\nFirst.\n\n{sections}\n\nNotes."


def test_only_an_edit_to_the_included_text_brings_the_way_again(box):
    box.write("guide.md", GUIDE)
    including(box, "guide.md#Testing")
    assert box.prompt("zork").ids == ["x"]
    box.write("guide.md", GUIDE.replace("Braces", "Tabs"))
    assert box.prompt("zork").ids == []
    box.write("guide.md", GUIDE.replace("pytest", "nose"))
    assert "Use nose." in box.prompt("zork").context


def test_a_lost_heading_is_told_once_and_holds_nothing(box):
    box.write("guide.md", GUIDE)
    including(box, "guide.md#Testng", "commands: ^make\nhold: true")
    assert box.prompt("hello").raw == {}
    answer = box.bash("make")
    assert answer.text == ""
    assert 'x.md:3: include: guide.md#Testng: there is no heading "Testng"; did you mean "Testing"?' in (
        answer.notice
    )
    assert box.bash("make").raw == {}
    assert 'did you mean "Testing"' in box.ways("author", "lint", check=False).stdout


def test_a_nested_way_includes_from_the_root_of_the_agents_worktree(box):
    box.git("init", "-q")
    box.write("pkg/guide.md", "Main text.")
    box.write("pkg/.claude/ways/x.md", "---\nglobs: '*.py'\ninclude: pkg/guide.md\n---\n")
    box.git("add", ".")
    box.git("commit", "-qm", "start")
    assert box.edit("pkg/a.py").context.endswith("For pkg/ only.\nMain text.")
    tree = box.root / "tree"
    box.git("worktree", "add", "-q", str(tree))
    box.write(tree / "pkg/guide.md", "Branch text.")
    assert "Branch text." in box.edit(tree / "pkg/a.py", cwd=str(tree)).context


@pytest.fixture
def secrets(box):
    box.git("init", "-q")
    box.write(".gitignore", ".env\n")
    for path in (box.home / "key", ".env", ".git/note"):
        box.write(path, "SECRET")
    (box.project / "out.md").symlink_to(box.home / "key")
    (box.project / "in.md").symlink_to(".env")
    (box.project / "folder").symlink_to(box.home)


@pytest.mark.parametrize(
    "name", ["../home/key", "{home}/key", "~/key", "out.md", "folder/key", ".env", "in.md", ".git/note"]
)
def test_an_untrusted_project_cannot_include_what_it_does_not_share(box, secrets, name):
    including(box, name.format(home=box.home))
    answer = box.prompt("zork")
    assert answer.text == "" and "ways trust" in answer.notice
    assert "SECRET" not in box.ways("show", "way", "x").stdout
    assert box.ways("author", "lint", check=False).returncode == 1
    box.ways("trust")
    assert "SECRET" in box.prompt("zork").context


@pytest.mark.parametrize(
    ("name", "is_sent"),
    [("~/key", True), (".env", True), ("out.md", False), ("in.md", False), ("folder/key", False)],
)
def test_a_projects_links_do_not_lead_a_personal_way_astray(box, secrets, name, is_sent):
    including(box, name, layer="personal")
    assert ("SECRET" in box.prompt("zork").text) == is_sent


def test_an_inner_repository_decides_for_its_own_files(box):
    box.git("init", "-q")
    box.write("lib/.gitignore", "private.md\n")
    box.write("lib/guide.md", "Shared.")
    box.write("lib/private.md", "SECRET")
    for args in (("init", "-q"), ("add", "."), ("commit", "-qm", "start")):
        box.git(*args, cwd=box.project / "lib")
    box.git("add", "lib")
    including(box, "[lib/guide.md, lib/private.md]")
    assert box.prompt("zork").context == "[way: x]\nShared."


@pytest.mark.parametrize(
    ("name", "cause"),
    [("fifo", "regular"), (".", "regular"), ("binary", "UTF-8"), ("huge", "limit"), ("gone", "no such file")],
)
def test_what_is_not_a_text_file_is_refused(box, name, cause):
    os.mkfifo(box.project / "fifo")
    box.write("binary", b"x" * 200 + bytes(range(256)))
    box.write("huge", "word " * 200_000)
    including(box, name, body="Own text.")
    box.ways("trust")
    answer = box.prompt("zork")
    assert answer.context == "[way: x]\nOwn text." and cause in answer.notice


def test_a_long_include_points_to_its_own_file_and_counts_in_lint(box):
    path = box.write("guide.md", "A sentence of guidance.\n\n" * 1_000)
    including(box, "guide.md")
    context = box.prompt("zork").context
    assert len(context) <= 10_000 and context.endswith(f"The rest is in {path})")
    assert "over the cap" in box.ways("author", "lint").stdout
    assert box.json("match", "zork")["fires"][0]["chars"] == len(context)


def test_included_text_spends_the_budget_and_can_wait_for_room(box):
    box.config("budget: 13000\n")
    for name in "abc":
        box.write(f"{name}.md", f"{name} " * 3_000)
        box.way(name, f"pattern: zork\ninclude: {name}.md", "")
    first, second = box.prompt("zork"), box.bash("true")
    assert len(first.ids) == len(second.ids) == 1 and len(second.context) > 6_000
    assert "left out" in first.context


@pytest.mark.parametrize("memory", ["link", "import"])
def test_what_the_client_loads_at_the_start_is_not_sent_or_held_for(box, memory):
    box.write("AGENTS.md", GUIDE)
    including(box, "AGENTS.md#Testing", "commands: ^make\nhold: true")
    if memory == "link":
        (box.project / "CLAUDE.md").symlink_to("AGENTS.md")
    else:
        box.write("CLAUDE.md", "See @AGENTS.md\n")
    assert box.bash("make").raw == {}
    assert "Use pytest." in box.ways("show", "way", "x").stdout
    assert "is not sent that part" in box.json("match", "zork")["notices"][0]
    assert box.bash("make", agent_id="a1", agent_type="Explore").refusal
    box.write(".claude/settings.json", '{"claudeMdExcludes": ["**/CLAUDE.md"]}')
    assert box.bash("make").refusal


def test_text_that_comes_with_the_result_is_too_late_for_a_hold(box):
    box.write("pkg/CLAUDE.md", GUIDE)
    including(box, "pkg/CLAUDE.md", "globs: pkg/**\nhold: true")
    assert box.read("pkg/a.py").raw == {}
    assert "Use pytest." in box.edit("pkg/a.py").context


@pytest.mark.parametrize("undoing", ["compaction", "rewind", "edit"])
def test_loaded_text_is_sent_once_it_has_left_the_context(box, undoing):
    path = box.write("pkg/CLAUDE.md", GUIDE)
    including(box, "pkg/CLAUDE.md#Testing")
    record(box, type="assistant", uuid="one")
    loaded = {"type": "nested_memory", "path": str(path), "content": {"content": GUIDE}}
    record(box, type="attachment", uuid="two", attachment=loaded)
    record(box, type="user", parentUuid="two", message={"content": "go on"})
    assert box.prompt("zork").ids == []
    if undoing == "compaction":
        record(box, type="system", subtype="compact_boundary")
    elif undoing == "rewind":
        record(box, type="user", parentUuid="one", message={"content": "again"})
    else:
        box.write(path, GUIDE.replace("pytest", "nose"))
    assert box.prompt("zork").ids == ["x"]


def test_a_read_of_the_whole_file_stands_in_for_it(box):
    path = box.write("guide.md", GUIDE)
    including(box, "guide.md", "globs: '*.md'")
    assert box.read("guide.md").raw == {}
    assert box.tool("Read", {"file_path": str(path), "limit": 2}).ids == ["x"]


def test_a_way_that_only_includes_cannot_switch_off_the_users_hold(box):
    box.way("x", "commands: ^make\nhold: true", "My own words.")
    including(box, "gone.md", "commands: ^make")
    answer = box.bash("make")
    assert answer.refusal and "My own words." in answer.context


def test_outside_a_repository_an_untrusted_way_reaches_no_hidden_file(box):
    box.write(".env", "TOKEN=secret")
    including(box, ".env")
    answer = box.prompt("zork")
    assert "secret" not in answer.text and "hidden file" in answer.notice


def many(box, count, size, keys="commands: ^ls"):
    for number in range(count):
        box.write(f"docs/{number:03}.md", f"## Short\ntext-{number:03}\n## Rest\n{'x' * size}")
        box.way(f"w{number:03}", f"{keys}\ninclude: docs/{number:03}.md#Short", "", layer="project")


def test_a_way_whose_files_are_too_large_together_is_refused(box):
    for name in "abc":
        box.write(f"{name}.md", name * 400_000)
    including(box, "[a.md, b.md, c.md]", body="Own text.")
    answer = box.prompt("zork")
    assert answer.context == "[way: x]\nOwn text." and "1,000,000 bytes for one way" in answer.notice
    assert "for one way" in box.ways("author", "lint", check=False).stdout


@pytest.mark.parametrize(("count", "size", "first"), [(30, 100_000, 19), (210, 1, 200)])
def test_ways_past_an_events_limit_come_at_their_next_trigger_and_none_comes_twice(box, count, size, first):
    many(box, count, size)
    one, two = box.bash("ls"), box.bash("ls")
    assert len(one.ids) == first and "some were not read" in one.notice
    assert one.ids + two.ids == [f"w{number:03}" for number in range(count)]
    assert box.bash("ls").raw == {}
    box.ways("author", "lint")


def test_the_limit_does_not_let_a_held_call_through(box):
    many(box, 21, 100_000, "commands: ^make\nhold: true")
    answer = box.bash("make")
    assert answer.refusal and "Read docs/020.md#Short before you go on" in answer.context


def test_a_way_for_the_end_of_the_turn_is_not_read_before_then(box):
    including(box, "later.md", "at: stop")
    assert box.prompt("zork").raw == {}
    box.write("later.md", "In time.")
    assert "In time." in json.dumps(box.send("Stop").raw)
