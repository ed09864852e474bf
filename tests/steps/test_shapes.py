"""The three other file shapes, and agent steps."""

import json
from pathlib import Path

import pytest

BACKEND = """
    name: render
    version: 1.0
    parameters:
      target: {type: string, required: true, example: out.txt}
      size: integer
    steps:
      - backend: native_api
        action: run_command
        params:
          command: [renderer, --to, ${target}]
        timeout_ms: 20000
      - id: count
        action: run_command
        params: {command: "wc -c '${target}'"}
      - action: run_command
        params:
          command: [sh, -c, 'n=${size}; echo ${count.stdout} ${target} "${HOME}" "${n}" {{kept}} > log']
    postconditions:
      - file_size_gt: [${target}, 2]
    outputs:
      - {name: made, path: ${target}}
"""
COLLECTION = """
    macros:
      - name: note
        params:
          folder: {type: string, required: true}
          text: "none"
        body:
          - action: os_exec.run_command
            params: {command: "mkdir -p {{macro.folder}} && false", working_directory: "{{workspace}}"}
          - action: filesystem.write_file
            params: {path: "{{macro.folder}}/n.txt", content: "{{macro.text}}"}
          - action: filesystem.read_file
            params: {path: "{{macro.folder}}/n.txt"}
    flow:
      - {id: saved, use: note, with: {folder: "{{workspace}}/a b", text: hello}}
      - {agent: critic, input: "Judge: {{result.saved}}"}
"""


def test_the_backend_shape(macros, box):
    macros.add("examples/any-file-name", BACKEND)
    macros.program("renderer", 'printf abc > "$2"')
    name = "it's; touch x"
    assert macros.report("render", target=name, size="4").envelope["output"] == {"made": name}
    assert Path("log").read_text().split() == f"3 {name} {name} {box.home} 4 {{{{kept}}}}".split()
    assert macros.text("render", "plain") == "made: plain"
    assert 'did you mean "target"' in macros.fail(
        BACKEND.replace("render\n", "it\n").replace("--to, ${target}", "${targt}")
    )


def test_recovery_retries_then_falls_back(macros):
    text = """
        parameters: {v: string}
        steps:
          - backend: recovery
            action: retry_with_fallback
            params:
              max_retries: 1
              backoff_ms: [1]
              step: {action: run_command, params: {command: "echo ${v} >> tries && false"}}
              fallback: {action: run_command, params: {command: [echo, "then ${v}"]}}
    """
    assert macros.run(text, "${v}") == "then ${v}"
    assert Path("tries").read_text() == "${v}\n" * 2
    assert macros.report("it").envelope["telemetry"]["backends_used"] == ["recovery", "native_api"]


def test_a_collection_and_its_flow(macros, box):
    path = macros.add("notes", COLLECTION)
    assert macros.text("note", "d") == "none"
    reply = macros.text("notes")
    assert reply.endswith("quiet=1]\nJudge: hello") and "--agent=critic" in reply
    assert box.ways("macro", "run", "--file", path, "note", "e", "by name").stdout == "by name\n"


def test_one_name_twice_is_invalid(macros):
    macros.add("a", json.dumps({"macros": [{"name": name, "body": ["Hello"]} for name in "xxy"]}))
    macros.add("y", "steps: [emit: d]")
    assert "duplicate name" in macros.error("x") and "duplicate name" in macros.error("y")


def test_web_search_is_an_agent_step(macros):
    reply = macros.run("body: [{action: web_search.search_web, params: {query: otters}}]")
    assert "--allowedTools=WebSearch" in reply and reply.endswith("otters")


def test_one_line_steps(macros, box):
    box.write("docs/a.md", "Alpha")
    box.write("docs/.secret", "Hidden")
    text = """
        variables: [{name: who}, {name: ask, rest: true, default: 5}]
        steps:
          - .agent {{ who }}
          - .model claude:haiku
          - .role editor
          - .file docs `echo {{ask}}` https://example.invalid/x -- Read {{ask}}
          - .exit agent
          - .file %% -- Again
          - .exit
          - Never sent
    """
    second, first = macros.run(text, "sql", ".exit", "`touch x`").split("Again")
    assert "--agent=sql --model=haiku" in first and '"editor"' in first and "--agent" not in second
    assert "Read .exit `touch x`" in first and "Alpha" in first and "Fetch and read https://" in first
    assert "Hidden" not in first and not Path("x").exists()


def test_a_line_calls_another_macro(macros):
    macros.add("pair", "variables: [name: a, name: b]\nsteps: [emit: '{{a}}|{{b}}']")
    assert macros.run("variables: [name: v]\nsteps: ['.macro pair {{v}} -- c d']", "a b") == "a b|c d"


def test_a_value_cannot_start_a_slash_command(macros):
    assert macros.run("variables: [name: v]\nsteps: ['{{v}}']", "/clear").endswith("]\n /clear")
    assert macros.run("steps: [/review]").endswith("]\n/review")


def test_a_failing_client_fails_the_step(macros):
    macros.program("claude", "echo Not signed in; exit 1")
    assert "claude exited with 1: Not signed in" in macros.fail("steps: [Hello]")


def test_a_live_macro_hands_its_text_over(macros):
    macros.add("live", "isolated: false\nsteps: [.role critic, 'First', .model opus, 'Second']")
    report = macros.report("live")
    assert [message.split("\n")[-1] for message in report.messages] == ["First", "Second"]
    assert "critic" in report.messages[0] and "/model opus" in report.notes[0]
    assert "quiet=1" in macros.run("steps: [.macro live]")


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        ([{"id": "a", "agent": "default", "input": "x"}, {"emit": "{{result.a}}"}], "has no result"),
        ([".macro git_diff"], "cannot use another"),
    ],
)
def test_what_a_live_macro_cannot_do(macros, steps, problem):
    assert problem in macros.fail(json.dumps({"isolated": False, "steps": steps}))


APP = """
app: {name: helper, version: "1.0"}
variables:
  greeting: Hello
  line: "{{greeting}} from {{app.name}}"
  token: "{{secret.TOKEN}}"
agent: {brain: {model: any}}
triggers: [{type: cli}]
macros:
  - name: greet
    params: {who: {type: string}, lead: "{{line}}"}
    body: [emit: "{{lead}}, {{macro.who}}"]
  - name: recall
    body: [{action: memory.search, params: {query: a}}]
"""


def test_an_app_file_gives_its_macros_and_only_the_faulty_one_is_invalid(macros):
    macros.add("helper.app", APP)
    assert macros.text("greet", "you") == "Hello from helper, you"
    assert [name for name, state in macros.states().items() if state != "enabled"] == ["recall"]
    assert 'unknown backend "memory"' in macros.error("recall")
