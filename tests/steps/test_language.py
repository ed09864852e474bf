import json
import os
from pathlib import Path

import pytest

ECHO = "params: {v: %s}\nsteps: [{emit: '{{v | json}}'}]"


def sh(command, **keys):
    return {"action": "run_command", "params": {"command": command}, **keys}


def steps(*items, **keys):
    return json.dumps({**keys, "steps": items})


@pytest.mark.parametrize(
    ("declared", "given", "value"),
    [
        ("{type: string}", " 007 ", " 007 "),
        ("{type: int}", "-12", -12),
        ("{type: number}", "1.5", 1.5),
        ("{type: bool}", "Yes", True),
        ("{type: list}", '["a", 1]', ["a", 1]),
        ("{type: object}", '{"a": 1}', {"a": 1}),
        ("{type: any}", "1.10", "1.10"),
        ("{type: any}", "null", None),
        ("{type: integer, enum: [1, 2], min: 0, max: 2}", "2", 2),
        ("false", "on", True),
        ("200", "3", 3),
    ],
)
def test_values_are_converted(macros, declared, given, value):
    assert json.loads(macros.run(ECHO % declared, v=given)) == value


@pytest.mark.parametrize(
    ("declared", "given", "problem"),
    [
        ("{type: int}", "1.5", "not a whole number"),
        ("{type: float}", "nan", "not a number"),
        ("{type: boolean}", "perhaps", "neither true nor false"),
        ("{type: array}", "a,b", "not JSON"),
        ("{type: dict}", "[]", "not JSON"),
        ("{enum: [a, b]}", "c", "not one of a, b"),
        ("{type: int, min: 0}", "-1", "below the minimum of 0"),
        ("{type: float, max: 1}", "1.1", "above the maximum of 1"),
    ],
)
def test_wrong_values_are_refused(macros, declared, given, problem):
    assert problem in macros.fail(ECHO % declared, v=given)


def test_arguments_fill_parameters_in_order(macros):
    macros.add(
        "m",
        "params: {a: {}, b: '{{a}}!', c: {rest: true, default: none}}\nsteps: [emit: '{{a}}|{{b}}|{{c}}']",
    )
    assert macros.text("m", "1") == "1|1!|none"
    assert macros.text("m", "1", "2", "3", "4") == "1|2|3 4"
    assert macros.text("m", "2", a="1") == "1|2|none"
    assert "needs a value for a; usage: m A [B] [C...]" in macros.error("m")
    assert 'unknown parameter "d"' in macros.error("m", "1", d="2")
    assert "no parameter left" in macros.error("git_diff", "a", "b")


def test_a_value_is_never_a_second_placeholder(macros):
    macros.add("inner", "params: {x: {}}\nsteps: [emit: '{{x}}']")
    text = "params: {a: {}, b: secret}\nsteps: [{use: inner, with: {x: '<{{a}}>'}}]"
    assert macros.run(text, "{{b}} ${b}") == "<{{b}} ${b}>"


def test_scalars_keep_their_spelling(macros):
    words = "0755, 3.10, no, 12:30, 2024-13-01, 1e3, True, null, ~"
    text = f"steps:\n- action: run_command\n  params:\n    command: [echo, {words}]"
    assert macros.run(text) == words.replace(",", "")
    assert (
        macros.run("params: {v: 3.10}\nsteps:\n- emit: {{v}} and {{'{{'}}v}} {{.Go}}")
        == "3.10 and {{v}} {{.Go}}"
    )


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        ({"use": "gitdiff"}, 'unknown macro "gitdiff"; did you mean "git_diff"'),
        ({"use": "it"}, "cycle of macros: it -> it"),
        ({"use": "git_diff", "with": {"rnge": "a"}}, 'unknown parameter "rnge"'),
        ({"use": "transform_json"}, "needs a value for file, key, value"),
        ({"use": "export_file", "with": {"output": "a", "overwrite": "?"}}, "neither true nor false"),
        ({"emit": "{{nothing}}"}, 'unknown placeholder "nothing"'),
        ({"emit": "{{macro.nothing}}"}, 'unknown parameter "nothing"'),
        ({"emit": "{{result.later}}", "id": "later"}, 'unknown earlier step "later"'),
        ({"emit": "{{result.first.stdot}}"}, 'did you mean "stdout"'),
        ({"emit": "{{workspace | uper}}"}, 'did you mean "upper"'),
        ({"emit": "{{workspace}"}, "never closed"),
        ({"emit": "{{loop.iteration}}"}, "not inside a loop"),
        ({"emit": "a", "id": "first"}, 'duplicate id "first"'),
        ({"emit": "a", "on_failure": "abort"}, "not one of fail, skip, continue"),
        ({"emit": "a", "timout": 1}, 'did you mean "timeout"'),
        ({"emit": "a", "timeout": "soon"}, "not a length of time"),
        ({"emit": "a", "end": None}, "make it two steps"),
        ({"action": "run_comand"}, 'did you mean "run_command"'),
        ({"action": "run_command", "backend": "native"}, 'unknown backend "native"'),
        ({"action": "read_file", "params": {"pth": "a"}}, 'did you mean "path"'),
        ({"action": "copy_file", "params": {"src": "a"}}, "needs dst"),
        ({"goto": "first"}, '"goto" steps are not supported; use loop or branch'),
        ({"approval": {"message": "ok?"}}, "use danger_level"),
        ({"Explain this": "the diff"}, "needs quotes"),
        (".file" + " a" * 101, "up to 100 sources"),
        (sh("x" * 60_000), "put the script in a file"),
        (".rag docs", "is not supported; use .file"),
        ({"loop": {"until": "{{now}} == 1", "steps": [{"emit": "a"}]}}, "whole test inside one"),
        ({"parallel": [{"id": "a", "emit": "a"}, {"emit": "{{result.a}}"}]}, 'unknown earlier step "a"'),
        (sh("sh <<E\n{{now}}\nE"), "would be code"),
    ],
)
def test_a_fault_is_found_before_anything_runs(macros, step, problem):
    error = macros.fail(steps(sh("touch ran", id="first"), step))
    assert problem in error and "it.yaml:1: " in error
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("description: nothing", ":1: it has no steps"),
        ("- a", "a macro is a mapping"),
        ("steps:\n- emit: a\n\n- emitt: b", ':4: unknown step type "emitt"'),
        ("steps: [a]\nsteps: [b]", ':2: the key "steps" is written twice'),
        ("steps:\n  - a\n - b", ":3: not valid YAML"),
        ("steps:\n\t- a", "not tabs"),
        ("isolate: false\nsteps: [a]", 'did you mean "isolated"'),
        ("steps: [a]\npreconditions:\n- file_exist: x", ":3: condition: unknown key"),
        ("steps: [a]\nagent_hints: {danger-level: dangerous}", 'did you mean "danger_level"'),
        ("steps: [a]\nagent_hints: {danger_level: high}", "not one of safe, moderate, dangerous"),
        ("steps: [a]\nparams: {n: {type: int, default: x}}", "not a whole number"),
        ("steps: [a]\nparams: {a: {rest: true}, b: 1}", "only the last"),
        ("steps: " + "[" * 100 + "]" * 100, "nested more than 64"),
        ("steps: &a [*a]", "over 200,000 values"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a,' * 50_000}]", "over 1 MB of text"),
        ("- &0 a\n" + "".join(f"- &{at + 1} [*{at}]\n" for at in range(600)), "aliases are nested"),
        ("#" * (2 << 20), "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_named_with_its_line(macros, text, problem):
    assert problem in macros.fail(text)


def test_a_file_reads_the_same_however_it_was_saved(macros):
    text = "---\n\nparams:\n  v: é\nsteps:\n  - emit: |\n      {{v}}\n      b\n"
    for saved in (text.encode(), b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()):
        macros.add("it", "").write_bytes(saved)
        assert macros.text("it") == "é\nb\n"
    macros.add("it", "").write_bytes(text.encode("utf-16"))
    assert "save it as UTF-8" in macros.error("it")
    macros.add("it", "").write_bytes(text.encode("cp1252"))
    assert ":4: not UTF-8" in macros.error("it")


def test_results_and_parameters_are_private_to_a_call(macros):
    macros.add(
        "inner", steps(sh("sleep 0.05; echo {{x}}", id="a"), sh("echo {{result.a}}{{x}}"), params={"x": {}})
    )
    both = [{"id": f"p{x}", "use": "inner", "with": {"x": x}} for x in (1, 2)]
    text = steps(
        sh("echo mine", id="a"),
        {"id": "both", "parallel": both},
        {"emit": "{{result.a}} {{result.p1}} {{result.both.p2}}"},
    )
    assert macros.run(text) == "mine 11 22"


def test_nesting_has_a_limit(macros):
    for at in range(20):
        macros.add(f"m{at}", steps(*[{"use": f"m{at - 1}"}] * 1 if at else [{"emit": "deep"}]))
    assert macros.text("m15") == "deep"
    assert "more than 16 deep" in macros.error("m16")


def test_branch_picks_a_case_by_text(macros):
    text = """
        params: {code: 0}
        steps:
          - {id: try, action: os_exec.run_command, params: {command: "exit {{code}}"}}
          - branch:
              on: "{{result.try.exit_code}}"
              cases: {0: [{id: said, emit: fine}], "1": {id: said, emit: one}}
              default: [{id: said, emit: "code {{result.try.exit_code}}"}]
    """
    assert [macros.run(text, code) for code in "017"] == ["fine", "one", "code 7"]


def test_parallel_steps_overlap_up_to_the_limit(macros):
    meet = "touch %s; until [ -e %s ]; do sleep 0.01; done"
    assert macros.run(steps({"parallel": [sh(meet % ("a", "b")), sh(meet % ("b", "a"))], "timeout": 20}))
    alone = sh("mkdir lock && sleep 0.02 && rmdir lock")
    assert macros.run(steps({"parallel": {"max_concurrent": 1, "steps": [alone] * 3}}))


@pytest.mark.parametrize(("fail_fast", "pause"), [(True, 60), (False, 0.1)])
def test_fail_fast_cancels_the_others(macros, fail_fast, pause):
    lanes = [sh(f"sleep {pause}; touch finished"), sh("exit 3")]
    assert "exited with 3" in macros.fail(steps({"parallel": {"fail_fast": fail_fast, "steps": lanes}}))
    assert Path("finished").exists() != fail_fast


def test_loops(macros):
    assert (
        macros.run(steps({"loop": {"count": 3, "steps": [{"emit": "n{{loop.iteration}}"}]}})) == "n0\nn1\nn2"
    )
    assert (
        macros.run(steps({"loop": {"over": ["a b", "c"], "as": "x", "body": [sh("echo {{x}}")]}})) == "a b\nc"
    )
    grow = {"until": "result.size >= 3", "steps": [sh("echo >> f; wc -l < f", id="size")]}
    assert macros.run(steps({"loop": grow})).split() == ["1", "2", "3"]
    assert "still false after 2" in macros.fail(
        steps({"loop": {"until": "false", "max_iterations": 2, "steps": [{"emit": "a"}]}})
    )
    assert "at most 10,000" in macros.fail(steps({"loop": {"count": 10**30, "steps": [{"emit": "a"}]}}))


def test_try_catches_and_always_cleans_up(macros):
    attempt = {"try": [sh("echo oops >&2; exit 1")], "finally": [sh("echo x >> cleaned")]}
    assert "exited with 1: oops" in macros.run(steps(attempt | {"catch": [{"emit": "caught {{error}}"}]}))
    rules = [
        {"error": "timed out", "do": {"emit": "no"}},
        {"error": "oops", "do": sh("touch seen"), "then": "fail"},
    ]
    assert "oops" in macros.fail(steps(attempt | {"catch": rules}))
    assert "timed out" in macros.fail(steps(attempt | {"try": [sh("sleep 60")], "timeout": "50ms"}))
    assert Path("seen").exists() and Path("cleaned").read_text() == "x\n" * 3


def test_end_leaves_only_its_own_macro(macros):
    macros.add("inner", steps(sh("echo kept"), {"sequence": [{"end": "success"}]}, sh("touch ran")))
    assert macros.run(steps({"id": "a", "use": "inner"}, {"end": {"output": "{{result.a}}!"}})) == "kept!"
    assert "no way" in macros.fail(steps({"end": {"status": "failure", "output": "no way"}}, sh("touch ran")))
    assert not Path("ran").exists()


def test_on_failure_keeps_what_the_command_printed(macros):
    failing = sh("echo partial; exit 2", id="a", on_failure="continue")
    assert (
        macros.run(steps(failing, {"emit": "{{result.a}} {{result.a.exit_code}} {{result.a.success}}"}))
        == "partial 2 false"
    )
    assert macros.run(steps(sh("echo first"), failing | {"on_failure": "skip"})) == "first"
    macros.add("it", steps(failing | {"on_failure": "fail"}))
    assert macros.report("it").envelope["steps"][0]["output"]["stdout"] == "partial\n"


@pytest.mark.parametrize(
    "policy",
    [
        {"retry": {"max_attempts": 3, "delay": "1ms", "backoff": "exponential"}},
        {"retry_policy": {"max_retries": 2, "backoff_ms": [1]}},
    ],
)
def test_retry_tries_as_often_as_asked(macros, policy):
    assert "exited with 1" in macros.fail(steps(sh("echo >> tries; false", **policy)))
    assert Path("tries").read_text() == "\n" * 3
    assert macros.run(steps(sh("echo >> tries; [ $(wc -l < tries) = 5 ] && echo done", **policy))) == "done"


def test_a_timeout_ends_the_whole_process_group(macros):
    os.mkfifo("held")
    reader = os.open("held", os.O_RDONLY | os.O_NONBLOCK)
    assert "timed out" in macros.fail(steps(sh("(echo up; sleep 60) > held & wait", timeout="0.5s")))
    os.set_blocking(reader, True)
    with open(reader) as pipe:
        assert pipe.read() == "up\n"  # ends only once the grandchild is gone


def test_conditions_and_outputs(macros, monkeypatch):
    text = steps(
        sh("printf 123 > {{out}}", id="w"),
        params={"out": "f", "least": 2},
        preconditions=[{"env_var": "READY"}, {"process_running": "sleep"}, {"always": "least < 9"}],
        postconditions=[{"file_size_gt": ["{{out}}", "{{least}}"]}],
        outputs={"code": "{{result.w.exit_code}}"},
    )
    assert "READY is not set" in macros.fail(text) and not Path("f").exists()
    monkeypatch.setenv("READY", "1")
    pid = macros.action("start_process", command=["sleep", "60"])["output"]["pid"]
    try:
        assert macros.run(text) == "code: 0"
        assert "postcondition file_size_gt failed" in macros.fail(text, least="3")
        assert "no process is named" in macros.fail(text.replace('"sleep"', '"no-such-one"'))
    finally:
        os.kill(pid, 9)


def test_a_dangerous_macro_needs_yes_even_through_another(macros):
    macros.add("wipe", steps(sh("touch ran"), agent_hints={"danger_level": "Dangerous"}))
    macros.add("outer", steps({"use": "wipe"}))
    assert "--yes" in macros.error("wipe") and "--yes" in macros.error("outer")
    assert "needs --yes" in macros.text("outer", dry=True) and not Path("ran").exists()
    macros.text("outer", yes=True)
    assert Path("ran").exists()


def test_a_command_inherits_only_what_it_names_or_needs(macros, monkeypatch):
    for name in ("API_KEY", "NAMED", "AWS_PROFILE", "LISTED_A", "FILE"):
        monkeypatch.setenv(name, "x")
    macros.program("aws", "env")
    text = steps(sh(": $NAMED $FILE {{v}}; aws"), env=["LISTED_*"], params={"v": "$API_KEY"})
    names = {line.partition("=")[0] for line in macros.run(text).splitlines()}
    assert names >= {"NAMED", "AWS_PROFILE", "LISTED_A", "CLAUDE_PROJECT_DIR"}
    assert not names & {"API_KEY", "FILE"}


def test_a_dry_run_follows_its_own_writes_and_changes_nothing(macros):
    write = {"action": "write_file", "params": {"path": "a.json", "content": '{"k": 1}'}}
    get = {"id": "k", "action": "json_get", "params": {"input_file": "a.json", "path": "k"}}
    later = sh("echo {{result.k}} {{result.made}}")
    macros.add(
        "it", steps(write, get, sh("touch b", id="made"), later, "Ask", postconditions=[{"file_exists": "b"}])
    )
    plan = macros.text("it", dry=True)
    assert "command: echo 1 {{result.made}}" in plan and "input: Ask" in plan
    assert os.listdir() == [] and not macros.box.state.exists()


def test_a_dry_run_says_which_steps_hang_on_an_undecided_branch(macros):
    inner = {"on": "{{result.a | count}}", "cases": {"2": {"emit": "two"}}}
    outer = {"on": "{{result.a.exit_code}}", "cases": {"0": {"branch": inner}}, "default": sh("touch b")}
    macros.add("it", steps(sh("ls", id="a"), {"branch": outer}, {"emit": "done"}))
    report = macros.report("it", dry=True)
    assert [line for line in report.text.splitlines() if line[0].isdigit()] == [
        "1. native_api.run_command (a)",
        "2. emit, only if {{result.a.exit_code}} is 0 and {{result.a | count}} is 2",
        "3. native_api.run_command, only if {{result.a.exit_code}} is none of its cases",
        "4. emit",
    ]
    assert ["only_if" in row for row in report.envelope["steps"]] == [False, True, True, False]


def test_a_dry_run_fails_where_a_real_one_would(macros):
    Path("bad.json").write_text("{oops")
    assert "not valid JSON" in macros.error("transform_json", "bad.json", "a", "1", dry=True)
    assert "was not found" in macros.action("run_command", dry=True, command=["no-such-program"])["error"]


@pytest.mark.parametrize(
    ("first", "arm"),
    [(sh("true"), "fine"), (sh("false"), "broken"), ({"agent": "default", "input": "Hello"}, "fine")],
)
def test_a_branch_on_an_error_takes_the_null_case_after_a_success(macros, first, arm):
    branch = {"on": "{{result.a.error}}", "cases": {"null": {"emit": "fine"}}, "default": {"emit": "broken"}}
    assert macros.run(steps(first | {"id": "a", "on_failure": "continue"}, {"branch": branch})) == arm


SLOW = sh("sleep 60") | {"timeout": "50ms"}


@pytest.mark.parametrize(
    ("step", "arm"),
    [
        (SLOW, "late"),
        ({"parallel": [SLOW, SLOW]}, "late"),
        (sh("echo bad timeout option >&2; false"), "other"),
        ({"action": "read_file", "params": {"path": "timeout.yaml"}}, "other"),
        ({"end": "failure"}, "other"),
        ({"parallel": [sh("false"), sh("false")]}, "other"),
    ],
)
def test_catch_goes_by_kind_and_cause_and_not_by_the_files_name(macros, step, arm):
    macros.add("timeout", steps(step))
    arms = {"timeout": "late", "agent-ways": "place", "*": "other"}
    rules = [{"error": pattern, "do": {"emit": word}} for pattern, word in arms.items()]
    assert macros.run(steps({"try": [{"use": "timeout"}], "catch": rules})) == arm


def test_timeout_ms_is_in_milliseconds_beside_an_empty_timeout(macros):
    assert "timed out" in macros.fail(steps(sh("sleep 10", timeout=None, timeout_ms=50)))
