"""`ways match` and `ways show` print the plan that the hook carries out."""

import json
import os
import random

import pytest

from tests.box import Answer
from ways.engine.request import Request
from ways.session.store import Store
from ways.transport import service

WORDS = ("zork", "plugh", "xyzzy")
TRIGGERS = (
    "pattern: {}",
    "commands: {}",
    "files: {}",
    "reads: {}",
    "globs: '{}.*'",
    "urls: {}",
    "output: {}",
)
MODIFIERS = (
    "hold: true",
    "scope: subagent",
    "scope: teammate",
    "scope: agent, subagent",
    "when:\n  file_exists: absent",
    "content: plugh",
    "refire: rare",
)
CONFIGS = (
    "",
    "",
    "hold: false",
    "subagents: false",
    "enabled: false",
    "ways:\n  w1: false",
    "default_scope: subagent",
)


def write_catalog(box, rng):
    box.config(rng.choice(CONFIGS))
    box.write(".claude/ways.yaml", rng.choice(CONFIGS))
    for number in range(14):
        lines = [trigger.format(rng.choice(WORDS)) for trigger in rng.sample(TRIGGERS, 3)]
        lines += rng.sample(MODIFIERS, rng.randint(0, 1))
        body = "x " * rng.choice([5, 5, 2_000])
        path = box.way(f"w{number % 10}", "\n".join(lines), body, rng.choice(["personal", "project"]))
        if rng.random() < 0.2:
            box.write(path.with_suffix(".check.md"), "---\n---\n## check\nCHECK\n")


def random_event(box, rng, scope):
    """The same event as `ways match` describes it, and as the client sends it."""
    word = rng.choice(WORDS)
    path = str(box.project / f"{word}.txt")

    def call(tool, given, event="PreToolUse", **more):
        agent = (
            {}
            if scope == "agent"
            else {"agent_id": "amate-1", "agent_type": "mate" if scope == "teammate" else "x"}
        )
        return box.payload(event, tool_name=tool, tool_input=given, **agent, **more)

    def file(writes, content=""):
        return [{"path": path, "writes": writes, "content": content}]

    task = {"prompt": word, "team_name": "blue" if scope == "teammate" else ""}
    prompt = box.payload("PreToolUse", tool_name="Agent", tool_input=task)
    if scope == "agent":
        prompt = box.payload("UserPromptSubmit", prompt=word)
    return rng.choice(
        [
            ({"kind": "prompt", "prompt": word}, prompt),
            ({"kind": "pre", "call": {"tool": "Bash", "command": word}}, call("Bash", {"command": word})),
            (
                {"kind": "pre", "call": {"tool": "Write"}, "files": file(True, word)},
                call("Write", {"file_path": path, "content": word}),
            ),
            (
                {"kind": "pre", "call": {"tool": "Read"}, "files": file(False)},
                call("Read", {"file_path": path}),
            ),
            ({"kind": "pre", "call": {"tool": "WebFetch", "url": word}}, call("WebFetch", {"url": word})),
            (
                {"kind": "post", "call": {"tool": "Bash", "output": word}},
                call("Bash", {}, "PostToolUse", tool_response=word),
            ),
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_match_says_what_the_hook_does(box, seed):
    rng, store = random.Random(seed), Store()
    write_catalog(box, rng)

    def ask(operation, body):
        request = Request(
            operation, f"{os.getpid()}-0", {}, json.dumps(body).encode(), store, lambda jobs: []
        )
        return json.loads(service.answer(request) or "{}")

    for number in range(40):
        box.session, scope = f"s{number}", rng.choice(["agent", "subagent", "teammate"])
        described, payload = random_event(box, rng, scope)
        where = {"project": str(box.project), "cwd": str(box.project)}
        fires = ask("explain", {**where, "events": [described], "scope": scope})["result"]["fires"]
        answer = Answer(ask("hook", payload))
        assert [fire["id"] for fire in fires if "#" not in fire["id"]] == answer.ids
        assert sum("#" in fire["id"] for fire in fires) == answer.text.count("[check: ")
        assert any(fire["holds"] for fire in fires) == bool(answer.refusal)


def test_match_knows_that_a_prompt_calls_a_step_macro(box):
    box.way("x", "pattern: zork")
    box.write(box.home / ".config/agent-ways/macros/m.yaml", "name: m\nsteps:\n  - action: noop\n")
    said = box.json("match", ".m zork")
    assert said["fires"] == box.prompt(".m zork").ids == []
    assert "step macro m" in said["notices"][0]


def test_show_gives_only_the_sections_of_a_check_that_the_model_gets(box):
    box.way("x", "pattern: never")
    check = "---\ncommands: zork\n---\nintro\n## anchor\nANCHOR\n## check\nCHECK\n## other\nno\n"
    box.write(box.roots["personal"] / "x/x.check.md", check)
    assert box.bash("zork").context.endswith(box.ways("show", "way", "x#check").stdout.strip())


def test_a_stored_record_with_an_unknown_key_keeps_its_session(box):
    box.way("x", "pattern: zork")
    box.prompt("zork")
    Store().rows("UPDATE records SET record = json_set(record, '$.later', 1)")
    assert box.prompt("zork").ids == []
