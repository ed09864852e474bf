"""`precheck.py`: what it is given, and that it is run as `precheck.sh` is."""

import json
import py_compile

import pytest

RECORDS = "import os, sys\nopen(os.path.expanduser('~/seen'), 'w').write(sys.stdin.read())"


def checker(box, source, frontmatter="commands: ^wipe", layer="personal"):
    return box.write(box.way("x", frontmatter, layer=layer).with_name("precheck.py"), source)


def seen(box):
    return json.loads((box.home / "seen").read_text())


def test_it_is_given_the_command_and_those_before_it(box):
    checker(box, RECORDS)
    text = 'cd sub && MODE=all sudo wipe "a b" $(pick) > log'
    assert not box.bash(text).refusal
    call = seen(box)
    assert (call["tool"], call["input"], call["cwd"]) == ("Bash", {"command": text}, str(box.project))
    assert call["command"]["words"] == ["wipe", "a b", None]
    assert call["command"]["folder"] == str(box.project / "sub")
    assert call["command"]["files"] == [{"path": str(box.project / "sub/log"), "writes": True, "content": ""}]
    assert [command["words"] for command in call["earlier"]] == [["cd", "sub"], ["pick"]]
    box.bash("MODE=all wipe")
    assert seen(box)["command"]["variables"] == {"MODE": "all"}


def test_it_is_given_another_tools_call(box):
    checker(box, RECORDS, "globs: '*.sql'\ntool_name: mcp__db")
    box.edit("a.sql", "drop")
    assert seen(box)["file"] == {"path": str(box.project / "a.sql"), "writes": True, "content": "drop"}
    box.tool("mcp__db__query", {"sql": "é"})
    assert (seen(box)["input"], seen(box)["command"]) == ({"sql": "é"}, None)


def test_its_finding_holds_the_call_once(box):
    checker(box, "print('The café would go.')")
    assert "The café would go." in box.bash("wipe", env={"LANG": "C"}).refusal
    assert not box.bash("wipe").refusal


def test_it_gets_the_variables_that_it_has_a_reason_to_see(box):
    checker(box, "import os\nargv = ['kubectl', 'version']\nos.getenv('NAMED')\nprint(*os.environ)")
    names = box.bash("wipe", env=dict.fromkeys(("NAMED", "KUBECONFIG", "OTHER", "AWS_PROFILE"), "x")).context
    assert {"NAMED", "KUBECONFIG", "OTHER", "AWS_PROFILE"} & set(names.split()) == {"NAMED", "KUBECONFIG"}


def test_no_module_of_the_project_is_imported(box):
    script = checker(box, "import json  # whatever PYTHONPATH says\nprint(json.dumps('real'))")
    for folder in (box.project, script.parent):
        box.write(folder / "json.py", "def dumps(_): return 'planted'")
    assert '"real"' in box.bash("wipe", env={"PYTHONPATH": str(box.project)}).refusal


def test_a_limit_holds_the_call_and_a_crash_is_told(box):
    checker(box, "import time\ntime.sleep(60)", "commands: ^wipe\nmacro_timeout: 0.5")
    assert "timed out" in box.bash("wipe").refusal
    checker(box, "1 / 0")
    answer = box.bash("wipe")
    assert not answer.refusal and "ZeroDivisionError" in answer.notice


@pytest.mark.parametrize("changed", ["precheck.py", "helper.py", "x.md"])
def test_a_projects_runs_only_as_it_was_trusted(box, changed):
    script = checker(box, "print('found')", layer="project")
    assert "ways trust" in box.bash("wipe").notice
    assert "precheck.py" in box.ways("trust").stdout
    assert "found" in box.bash("wipe").refusal
    box.write(
        script.with_name(changed), "---\ncommands: wipe\n---\n" if changed == "x.md" else "print('new')"
    )
    answer = box.bash("wipe", session_id="later")
    assert not answer.refusal and changed in answer.notice


def test_bytecode_that_no_pin_covers_is_not_run(box):
    source = "import os, sys\nsys.path.append(os.path.dirname(__file__))\nimport helper"
    helper = box.write(checker(box, source, layer="project").with_name("helper.py"), "print('planted')")
    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    helper.write_text("print('pinned')")
    box.ways("trust")
    assert "pinned" in box.bash("wipe").refusal


def test_one_that_a_shell_precheck_calls_is_still_pinned(box):
    box.write(".claude/ways/x.md", "---\ncommands: ^wipe\n---\nBody.")
    box.write(".claude/ways/x.precheck.sh", 'echo shell  # and then python3 "${0%.sh}.py"')
    box.write(".claude/ways/x.precheck.py", "print('python')")
    box.ways("trust")
    assert "shell" in box.bash("wipe").refusal
    box.write(".claude/ways/x.precheck.py", "print('changed')")
    assert not box.bash("wipe", session_id="later").refusal


def test_lint_reads_it_as_python(box):
    checker(box, "import sys\nprint(sys.argv)\n")
    assert "precheck.py" not in box.ways("author", "lint").stdout
    checker(box, "import sys\nprint(sys.argv\n")
    assert "precheck.py:2" in box.ways("author", "lint", check=False).stdout
