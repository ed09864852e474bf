"""Attached files, plans and the end of a turn."""

import pytest

from tests.real_client.harness import bash, tool

SCHEMA = "globs: schema.sql\nat: stop\nunless:\n  commands: make gen"


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("review @db/a.sql", ["x"]),
        ("what is in @db/a.sql#L2-5?", ["x"]),
        ('compare (@"db/a b.sql")', ["x"]),
        ("review db/a.sql", []),
        ("mail me@db/a.sql about @db/absent.sql", []),
    ],
)
def test_an_attached_file_counts_as_read(box, prompt, expected):
    for name in ("a.sql", "a b.sql"):
        box.write(f"db/{name}", "")
    box.way("x", "reads: sql$")
    box.way("writes", "files: sql$")
    assert box.prompt(prompt).ids == [fire["id"] for fire in box.json("match", prompt)["fires"]] == expected


def test_a_plan_is_matched_like_a_prompt_and_is_never_held(box):
    box.way("x", "pattern: migration\nhold: true")
    box.way("docs", "globs: '*.md'")
    plan = "# Plan\n1. Add the field\n2. Write a migration"
    answer = box.edit(box.claude / "plans/blue-fox.md", plan)
    assert (answer.ids, answer.refusal) == (["x"], "")
    assert box.edit("notes.md", plan, session_id="2").ids == ["docs"]
    assert box.edit("plans/mine.md", plan, session_id="3", permission_mode="plan").ids == ["x"]


class TestStop:
    @pytest.fixture(autouse=True)
    def _way(self, box):
        box.way("x", f"{SCHEMA}\nmacro: append", macro='echo "${FILE##*/}"')

    def test_it_comes_at_the_end_of_the_turn_and_is_recalled_in_later_ones(self, box):
        assert box.edit("schema.sql").raw == box.bash("ls").raw == {}
        assert box.send("Stop").context == "[way: x]\nBody of x.\n\nschema.sql"
        assert box.send("Stop").raw == box.edit("schema.sql").raw == {}
        assert box.send("Stop").context == "Before you finish, the way x applies again: Body of x."

    def test_unless_excuses_it_until_it_is_triggered_again(self, box):
        box.edit("schema.sql")
        box.bash("make gen", event="PostToolUse")
        assert box.send("Stop").raw == {}
        box.edit("schema.sql")
        assert box.send("Stop").ids == ["x"]

    def test_it_does_not_prolong_a_prolonged_turn_or_outlast_an_interrupted_one(self, box):
        box.edit("schema.sql")
        assert box.send("Stop", stop_hook_active=True).raw == {}
        box.prompt("something else")
        assert box.send("Stop").raw == {}

    def test_a_subagents_turn_is_its_own(self, box):
        box.edit("schema.sql", agent_id="a")
        assert box.send("Stop").raw == {}
        assert box.send("SubagentStop", agent_id="a", agent_type="general-purpose").ids == ["x"]

    def test_no_other_way_costs_a_turn(self, box):
        for name in "ab":
            box.way(name, "globs: schema.sql", "x" * 6_000)
        assert [box.edit("schema.sql").ids, box.send("Stop").ids, box.bash("ls").ids] == [["a"], ["x"], ["b"]]


def test_the_model_gets_one_more_turn_and_no_more(client):
    client.settings(permissions={"allow": ["Bash", "Write"]})
    client.way("schema", f"{SCHEMA}\nrefire: 0", "RUN-MAKE-GEN")
    write = tool("Write", file_path=str(client.project / "schema.sql"), content="x")
    run = client.run("go", [write, "done", bash("touch schema.sql"), "really done", "never asked"])
    assert (run.first_seen("RUN-MAKE-GEN"), len(run.lane())) == (2, 4)


def test_an_attached_files_way_arrives_with_the_prompt(client):
    client.write("project/db/a.sql", "select 1")
    client.way("sql", "globs: '*.sql'", "SQL-WAY")
    assert client.run("review @db/a.sql", ["done"]).first_seen("SQL-WAY") == 0
