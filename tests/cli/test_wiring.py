"""Hooks pasted from `install --print`, other hosts, uninstalling, and life without onnxruntime."""

import json
import subprocess
import sys

import pytest

from ways.base import places
from ways.hosts.claude.setup import plugin


def printed_command(box):
    [[handler]] = [
        g["hooks"] for g in json.loads(box.ways("install", "--print").stdout)["hooks"]["PreToolUse"]
    ]
    assert "args" not in handler
    return handler["command"]


def through_shell(box, command, shell="sh"):
    payload = json.dumps(box.payload("UserPromptSubmit", prompt="zork"))
    done = subprocess.run([shell, "-c", command], input=payload, env=box.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def hook_findings(box, **options):
    findings = box.json("doctor", check=False, **options)["findings"]
    return [(found["level"], found["message"]) for found in findings if found["topic"] == "hook"]


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_the_printed_hook_is_one_shell_string(box, shell):
    box.way("x", "pattern: zork")
    assert "Body of x." in through_shell(box, printed_command(box), shell)


@pytest.mark.parametrize(
    "gone", [(sys.executable, "/gone/python"), (f"{places.PACKAGE.parent}'\"'\"'", "/gone'\"'\"'")]
)
def test_the_printed_hook_is_harmless_on_another_machine_and_doctor_sees_why(box, gone):
    box.way("x", "pattern: zork")
    assert through_shell(box, printed_command(box).replace(*gone)) == ""
    pasted = plugin.shell_hooks()
    for [group] in pasted["hooks"].values():
        group["hooks"][0]["command"] = group["hooks"][0]["command"].replace(*gone)
    box.write(".claude/settings.json", json.dumps(pasted))
    [(level, message)] = hook_findings(box)
    assert level == "fault" and "deleted copy" in message


def test_doctor_knows_the_shell_string_and_the_form_with_args(box):
    box.write(".claude/settings.json", box.ways("install", "--print").stdout)
    assert [level for level, _ in hook_findings(box)] == ["ok"]
    box.write(".claude/settings.json", json.dumps(plugin.hooks()))
    assert [level for level, _ in hook_findings(box)] == ["ok", "note"]


@pytest.mark.parametrize("inherited", [{}, {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "an-outer-session"}])
def test_under_copilot_the_hook_is_silent_and_records_nothing(box, inherited):
    box.way("x", "pattern: zork")
    assert box.prompt("zork", env={"COPILOT_CLI": "1", **inherited}).raw == {}
    assert not box.state.exists()
    assert box.prompt("zork").ids == ["x"]


class TestUninstall:
    @pytest.fixture
    def model(self, box):
        return box.write(box.home / ".cache/ways/model/tokenizer.json", "{}")

    def test_it_says_that_it_removed_a_model_with_no_plugin(self, box, model):
        said = box.ways("uninstall").stdout
        assert "Removed the cache" in said and "Restart" in said and not model.exists()
        assert "Nothing was removed" in box.ways("uninstall").stdout

    def test_pasted_hooks_are_named_and_keep_their_model(self, box, model):
        box.ways("install", "--no-model")
        box.write(box.claude / "settings.json", box.ways("install", "--print").stdout)
        said = box.ways("uninstall").stdout
        assert "Removed the plugin folder" in said and "still wired in ~/.claude/settings.json" in said
        assert model.exists()


def test_without_onnxruntime_words_match_and_no_model_is_fetched(box):
    def ways(*args, stdin=""):
        code = "import sys; sys.modules['onnxruntime'] = None; from ways.cli import main; main()"
        env = box.env | {"WAYS_NO_DAEMON": "1", "HF_HUB_OFFLINE": "1"}
        argv = [sys.executable, "-c", code, *args]
        return subprocess.run(argv, env=env, input=stdin, capture_output=True, text=True).stdout

    box.use_bundled()
    for command in ("install", "doctor"):
        assert "onnxruntime is not installed, so prompts are matched by words" in ways(command)
    assert not (box.home / ".cache/ways/model").exists()
    for name in ("tokenizer.json", "model.onnx"):  # left by an install with another Python
        box.write(box.home / ".cache/ways/model" / name, "")
    box.way("x", "description: Feeding the aquarium fish\nvocabulary: aquarium fish feed flakes tank")
    payload = box.payload("UserPromptSubmit", prompt="feed the fish in the aquarium tank")
    said = ways("hook", stdin=json.dumps(payload))
    assert "[way: x]" in said and "systemMessage" not in said
