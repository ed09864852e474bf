import json
import os
import re
from pathlib import Path

import pexpect
import pytest

from tests.box import WAYS
from ways import link
from ways.base.project import Project
from ways.hosts.claude.history import archive
from ways.hosts.claude.history.path_rewriter import PathRewriter
from ways.hosts.claude.transcript import slug
from ways.hosts.history import Moment, Playback


class Session:
    """Writes rows as Claude Code does."""

    def __init__(self, box, cwd=None, name="abc123"):
        self.box = box
        self.cwd = str(cwd or box.project)
        self.path = box.claude / "projects" / slug(self.cwd) / f"{name}.jsonl"
        self.rows = []
        self.last = None

    def add(self, kind, **fields):
        row = {"type": kind, "uuid": f"u{len(self.rows)}", "parentUuid": self.last, "cwd": self.cwd}
        self.rows.append(row | {"timestamp": "2026-03-01T10:00:00.000Z"} | fields)
        self.last = row["uuid"]
        return self

    def prompt(self, text, **fields):
        return self.add("user", message={"content": text}, **fields)

    def reply(self, block=None, tokens=1000):
        content = [block or {"type": "text", "text": "Done."}]
        return self.add("assistant", message={"content": content, "usage": {"input_tokens": tokens}})

    def call(self, tool, given, result="", is_error=False, tokens=1000):
        call = f"call{len(self.rows)}"
        self.reply({"type": "tool_use", "id": call, "name": tool, "input": given}, tokens)
        block = {"type": "tool_result", "tool_use_id": call, "content": result, "is_error": is_error}
        return self.add("user", message={"content": [block]})

    def bash(self, command, **options):
        return self.call("Bash", {"command": command}, **options)

    def save(self):
        return self.box.write(self.path, "".join(json.dumps(row) + "\n" for row in self.rows))

    def replay(self):
        return self.box.json("replay", self.save())["sessions"][0]

    def arrivals(self):
        steps = self.replay()["timeline"]
        return [(step["turn"], step["event"], way["way"]) for step in steps for way in step["ways"]]


@pytest.fixture
def session(box):
    (box.project / ".claude").mkdir()
    return Session(box)


def test_it_brings_what_the_hook_brings_at_the_same_cost(box, session):
    box.way("hello", "trigger: session-start")
    box.way("sql", "pattern: sql")
    box.way("push", "commands: git push\nhold: true")
    box.way("locks", "output: deadlock")
    box.way("idle", "commands: terraform")
    session.prompt("tune the sql").bash("git push", result="deadlock", is_error=True).prompt("more sql")
    answers = [box.start(), box.prompt("tune the sql"), box.bash("git push")]
    answers.append(box.bash("git push", event="PostToolUseFailure", error="deadlock"))
    report = box.json("replay", session.save())
    steps = report["sessions"][0]["timeline"]
    assert [step["chars"] for step in steps] == [len(answer.context) for answer in answers]
    assert [step["held"] for step in steps] == [False, False, True, False]
    assert report["never"] == ["idle"]
    said = box.ways("replay")
    assert "holds" in said.stdout and "Would never have come: idle" in said.stdout
    assert "Replaying" not in said.stderr


def test_it_runs_no_script_and_writes_nothing(box, session):
    script = f"#!/bin/sh\ntouch {box.root}/ran\n"
    way = box.way("push", "commands: git push\nmacro: append", macro=script, postcheck=script)
    box.write(way.with_name("precheck.sh"), script).chmod(0o755)
    session.prompt("go").bash("git push").reply().save()
    before = sorted(box.root.rglob("*"))
    assert session.replay()["timeline"][0]["prechecks"] == ["push"]
    assert sorted(box.root.rglob("*")) == before


def test_only_typed_prompts_are_matched(box, session):
    box.way("sql", "pattern: sql")
    session.prompt("sql", isMeta=True).prompt("sql", isCompactSummary=True)
    session.prompt("<bash-input>sql</bash-input>").prompt("<task-notification>sql")
    assert session.arrivals() == []
    session.add("attachment", attachment={"type": "queued_command", "prompt": "and the sql"})
    assert session.arrivals() == [(2, "prompt", "sql")]


def test_a_prompt_knows_what_the_agent_last_said(box, session):
    path = session.prompt("a").reply().prompt("yes").save()
    entries = Playback(path, Project(box.project), lambda _: None).entries()
    events = [entry.event for entry in entries if isinstance(entry, Moment)]
    assert [event.previous_reply for event in events if event.prompt] == ["", "Done."]


def test_a_way_comes_again_after_a_compaction(box, session):
    box.way("sql", "pattern: sql")
    session.prompt("sql").reply().add("system", subtype="compact_boundary", parentUuid=None).prompt("sql")
    assert session.arrivals() == [(1, "prompt", "sql"), (2, "prompt", "sql")]


def test_a_rewind_takes_back_only_what_came_after_it(box, session):
    box.way("sql", "pattern: sql")
    box.way("css", "pattern: css")
    kept = session.prompt("sql").reply().last
    session.prompt("css").reply().prompt("sql and css", parentUuid=kept)
    assert session.arrivals() == [(1, "prompt", "sql"), (2, "prompt", "css"), (3, "prompt", "css")]


def test_the_context_is_as_full_as_it_was_at_the_time(box, session):
    box.way("full", "trigger: context-threshold\nthreshold: 75")
    session.prompt("a").bash("ls").prompt("b").bash("ls", tokens=160_000)
    assert session.arrivals() == [(2, "pre", "full")]


def test_a_deferred_way_comes_at_the_end_of_a_turn_that_was_not_interrupted(box, session):
    box.way("gen", "commands: protoc\nat: stop")
    session.prompt("a").bash("protoc").prompt("[Request interrupted by user]")
    session.prompt("b").reply().prompt("c").bash("protoc").reply()
    assert session.arrivals() == [(3, "stop", "gen")]


@pytest.mark.parametrize("form", ["own file", "progress", "sidechain"])
def test_a_subagent_has_its_own_context_and_keeps_what_its_task_brought(box, session, form):
    box.way("make", "commands: make")
    box.way("sql", "pattern: sql\ncommands: psql\nscope: subagent")
    session.prompt("go").bash("make").call("Agent", {"prompt": "fix the sql"})
    agent = Session(box).prompt("fix the sql").bash("make && psql")
    if form == "own file":
        agent.path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
        box.write(agent.save().with_suffix(".meta.json"), '{"toolUseId": "call3"}')
    elif form == "progress":
        told = [{"type": "agent_progress", "agentId": "a1", "message": row} for row in agent.rows]
        session.rows[-1:-1] = [{"type": "progress", "parentToolUseID": "call3", "data": one} for one in told]
    else:
        session.rows[-1:-1] = [row | {"isSidechain": True, "uuid": "s" + row["uuid"]} for row in agent.rows]
    assert session.arrivals() == [(1, "pre", "make"), (1, "agent-start", "sql"), (1, "pre", "make")]


@pytest.mark.parametrize(
    ("cwd", "path"),
    [
        ("/Users/ann/shop", "/Users/ann/shop/db/a.sql"),
        ("/Users/ann/project/web", "/Users/ann/project/db/a.sql"),
        ("C:\\Ann Lee\\shop", "C:\\Ann Lee\\shop\\db\\a.sql"),
    ],
)
def test_a_session_from_elsewhere_is_played_in_this_project(box, cwd, path):
    box.way("db", "globs: /db/*.sql")
    session = Session(box, cwd).prompt("go").call("Write", {"file_path": path})
    assert session.arrivals() == [(1, "pre", "db")]


@pytest.mark.parametrize("tree", ["/old/project/.worktrees/1", "{project}/.claude/worktrees/gone"])
def test_a_session_from_a_worktree_that_is_gone_is_played_in_this_project(box, tree):
    box.way("db", "globs: /db/*.sql")
    tree = tree.format(project=box.project)
    session = Session(box, tree).prompt("go").call("Write", {"file_path": f"{tree}/db/a.sql"})
    assert session.arrivals() == [(1, "pre", "db")]


def test_a_moved_command_keeps_its_words():
    moved = PathRewriter("/old", Path("/my app")).applied({"command": 'ls /old/a "/old/b" /older'})
    assert moved == {"command": "ls '/my app'/a \"/my app/b\" /older"}


def test_each_call_runs_in_its_own_rows_folder(box, session):
    box.way("db", "globs: /db/*.sql")
    session.prompt("a").bash("echo x > a.sql")
    session.cwd += "/db"
    assert session.prompt("b").bash("echo x > a.sql").arrivals() == [(2, "pre", "db")]


def test_sessions_are_found_by_project_folder_or_id(box, session):
    session.prompt("a").save()
    Session(box, box.project / "web", "below").prompt("a").save()
    Session(box, f"{box.project}-web", "beside").prompt("a").save()

    def found(*names):
        return {Path(one["transcript"]).stem for one in box.json("replay", *names)["sessions"]}

    assert found() == {"abc123", "below"}
    assert found("abc") == {"abc123"}
    assert found(box.claude) == {"abc123", "below", "beside"}
    assert "give more of it" in box.ways("replay", "be", check=False).stderr
    assert "is not a transcript" in box.ways("replay", "nothing", check=False).stderr


def test_several_sessions_get_a_row_each_and_totals_for_each_way(box, session):
    box.way("sql", "pattern: sql")
    box.way("push", "commands: git push\nhold: true")
    session.prompt("sql").bash("git push").bash("ls").save()
    Session(box, name="other").prompt("hello").prompt("more sql").save()
    chars = {total["way"]: total["chars"] for total in box.json("replay")["ways"]}
    spent = {Path(one["transcript"]).stem: one["chars"] for one in box.json("replay")["sessions"]}
    rows = [" ".join(line.split()) for line in box.ways("replay").stdout.splitlines()]
    assert f"abc123 2026-03-01 1 2 2 {spent['abc123']} 1 0" in rows
    assert f"other 2026-03-01 2 0 1 {spent['other']} 0 0" in rows
    assert f"sql 2 2 {chars['sql']} 0 0" in rows and f"push 1 1 {chars['push']} 1 0" in rows
    assert "2 sessions, 3 prompts, 2 calls." in rows
    assert box.ways("replay", "--timeline").stdout.count("arrives before") == 2


def test_damaged_lines_are_skipped_and_counted(box, session):
    box.way("sql", "pattern: sql")
    session.add("assistant", message=7).add("user", message={"content": [1, {"text": None}]}, uuid=[])
    path = session.prompt("sql").save()
    path.write_bytes(b'\xff\x00\n[1]\n\n{"cut\n' + path.read_bytes().replace(b"\n", b"\r\n"))
    [played] = box.json("replay")["sessions"]
    assert (played["damaged_lines"], len(played["timeline"])) == (3, 1)


def test_an_overlong_line_is_not_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(link, "MAX_PAYLOAD", 20)
    path = tmp_path / "a.jsonl"
    path.write_text(json.dumps({"a": "x" * 100}) + '\n{"b": 1}\n')
    pieces = []
    assert list(archive.rows(path, pieces.append)) == [{}, {"b": 1}]
    assert max(pieces) == 20 and sum(pieces) == os.path.getsize(path)


def test_a_terminal_gets_a_progress_bar(box, session):
    session.prompt("a").save()
    assert b"Replaying:" in pexpect.run(f"{WAYS} replay", cwd=box.project, env=box.env)


def test_one_ways_moments_say_whether_it_came_before_the_action(box, session):
    box.way("ship", "pattern: ship\ncommands: make ship\nglobs: Makefile")
    box.way("push", "commands: git push\nhold: true")
    Session(box, name="read").prompt("go").call("Read", {"file_path": f"{box.project}/Makefile"}).save()
    session.prompt("go").bash("make ship").bash("git push").save()
    Session(box, name="asked").prompt("ship it").bash("make ship").save()
    Session(box, name="idle").prompt("hello").reply().save()
    said = box.ways("replay", "--way", "ship").stdout
    moments = re.findall(r"arrives (.*?) +\d+ +(.*)", said)
    assert sorted(moments) == [
        ("after", "make ship"),
        ("after a read", "Read Makefile"),
        ("before", "ship it"),
    ]
    assert "ship: in 3 of 4 sessions; 1 before the action, 1 after a read, 1 after the action." in said
    assert "push" not in said and "idle" not in said
    assert "1 before the action, 0 after" in box.ways("replay", "--way", "push").stdout
    assert "`ways list`" in box.ways("replay", "--way", "shop", check=False).stderr


@pytest.mark.parametrize("rule_file", ["CLAUDE.md", "AGENTS.md"])
def test_a_comparison_with_a_commit_shows_changed_ways_and_the_saving(box, session, rule_file):
    box.git("init", "-q")
    box.write(box.project / rule_file, "r" * 5000)
    box.write(box.project / "handbook.md", "Before.")
    box.way("same", "globs: src/**", layer="project")
    box.way("book", "pattern: go\ninclude: handbook.md", layer="project")
    box.git("add", "-A")
    box.git("commit", "-qm", "rules")
    session.prompt("go").call("Read", {"file_path": f"{box.project}/src/a.py"}).bash("make ship").save()
    assert "Every way comes as often" in box.ways("replay", "--against", "HEAD").stdout

    box.write(box.project / rule_file, "r" * 1000)
    box.write(box.project / "handbook.md", "After, and longer.")
    box.way("ship", "commands: make ship", layer="project")
    status = box.git("status", "--porcelain")
    said = box.ways("replay", "--against", "HEAD").stdout
    assert [line.split()[0] for line in said.splitlines() if "->" in line] == ["book", "ship"]
    now = box.json("replay", "--against", "HEAD")
    then = now["against"]
    assert (then["always_loaded"], now["always_loaded"]) == (5000, 1000)
    assert f"That is {(1000 + now['per_context']) / (5000 + then['per_context']):.0%} of the text." in said
    assert box.git("status", "--porcelain") == status


@pytest.mark.parametrize("commit", ["nowhere", "--empty"])
def test_a_comparison_with_no_such_commit_says_so(box, session, commit):
    box.git("init", "-q")
    session.prompt("go").save()
    assert f"cannot read the commit {commit}" in box.ways("replay", f"--against={commit}", check=False).stderr
