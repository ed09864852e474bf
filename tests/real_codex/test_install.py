"""Installing, as the real Codex sees it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.box import WAYS

REPO = Path(__file__).parents[2]


def statuses(codex):
    with codex.server() as server:
        hooks = server.call("hooks/list", cwds=[str(codex.project)])["data"][0]["hooks"]
    return [hook["trustStatus"] for hook in hooks]


def doctor_says(codex):
    done = subprocess.run([WAYS, "doctor", "--json"], cwd=codex.project, env=codex.env, capture_output=True)
    [said] = [found for found in json.loads(done.stdout)["findings"] if found["topic"] == "codex"]
    return said["message"]


def test_doctor_knows_whether_codex_has_approved_the_hooks(codex):
    assert "wired and approved" in doctor_says(codex)
    codex.configure()
    assert set(statuses(codex)) == {"untrusted"}
    assert "not approved" in doctor_says(codex)


@pytest.mark.parametrize(("variable", "is_old"), [("OLD_CODEX_BIN", True), ("CODEX_BIN", False)])
def test_a_codex_that_is_too_old_is_named(codex, variable, is_old):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} does not name Codex 0.165.0")
    codex.codex = os.environ[variable]
    codex.env["PATH"] += f":{Path(codex.codex).parent}"
    installed = codex.ways("install", "--host", "codex", "--no-model")
    examined = subprocess.run(
        [WAYS, "doctor"], cwd=codex.project, env=codex.env, capture_output=True, text=True
    )
    started = json.dumps(codex.run(["hello", "again"]).hook_runs)
    named = [said.count("is too old") for said in (installed, examined.stdout, started)]
    assert named == [is_old] * 3


def test_approval_outlasts_another_install_and_a_later_hooks_outlasts_ours(codex):
    path = codex.home / ".codex/hooks.json"
    saved = json.loads(path.read_text())
    saved["hooks"]["PreToolUse"].append({"hooks": [{"type": "command", "command": "true"}]})
    codex.write(path, saved)
    codex.approve_hooks()
    codex.write("home/.codex/ways-hook.sh", (path.parent / "ways-hook.sh").read_text() + "# an older one\n")
    codex.ways("install", "--host", "codex", "--no-model")
    assert statuses(codex) == ["trusted"] * 9
    codex.ways("uninstall", "--host", "codex")
    assert statuses(codex) == ["trusted"]


def test_the_marketplaces_plugin_only_says_what_to_do_instead(codex):
    codex.ways("uninstall", "--host", "codex")
    for folder in (".claude-plugin", "plugin", "scripts"):
        shutil.copytree(REPO / folder, codex.root / "market" / folder)
    market = json.loads((REPO / ".claude-plugin/marketplace.json").read_text())["name"]
    for words in (["marketplace", "add", codex.root / "market"], ["add", f"ways@{market}"]):
        subprocess.run([codex.codex, "plugin", *words], env=codex.env, cwd=codex.project, check=True)
    codex.approve_hooks()
    assert "run: ways install --host codex" in json.dumps(codex.run("hello").hook_runs)
