"""`install`, `uninstall` and `doctor` for Codex."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ways.hosts.codex.setup import approval
from ways.hosts.codex.setup.hooks_file import Entry

THEIRS = {"hooks": [{"type": "command", "command": "echo é"}]}


@pytest.fixture
def file(box):
    return box.home / ".codex/hooks.json"


def install(box, **options):
    return box.ways("install", "--host", "codex", "--no-model", **options)


def faults(box):
    findings = box.json("doctor", check=False)["findings"]
    return "\n".join(found["message"] for found in findings if found["level"] == "fault")


def test_the_hook_answers_and_is_silent_once_its_python_or_launcher_is_gone(box, file):
    def answer():
        payload = json.dumps(box.payload("UserPromptSubmit", prompt="zork"))
        argv = ["sh", "-c", group["hooks"][0]["command"]]
        done = subprocess.run(argv, input=payload, env=box.env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    box.way("x", "pattern: zork")
    assert "approve" in install(box).stdout and not box.claude.exists()
    [group] = json.loads(file.read_text())["hooks"]["UserPromptSubmit"]
    assert "Body of x." in answer()
    launcher = file.with_name("ways-hook.sh")
    launcher.write_text(launcher.read_text().replace(sys.executable, "/gone/python"))
    assert answer() == "" and "deleted copy" in faults(box)
    launcher.unlink()
    assert answer() == ""


@pytest.mark.parametrize(("indent", "ending"), [(None, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_a_linked_file_comes_back_byte_for_byte(box, file, indent, ending):
    values = {"hooks": {"Stop": [THEIRS]}, "description": "日本"}
    saved = json.dumps(values, indent=indent, ensure_ascii=False).replace("\n", ending).encode()
    target = box.write(box.home / "dotfiles/hooks.json", saved)
    target.chmod(0o600)
    file.parent.mkdir()
    file.symlink_to(target)
    install(box)
    once = target.read_bytes()
    assert json.loads(once)["hooks"]["Stop"][:-1] == [THEIRS]
    assert "Already" in install(box).stdout and target.read_bytes() == once
    box.ways("uninstall", "--host", "codex")
    assert target.read_bytes() == saved and file.is_symlink() and target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "saved", ["{", "[]", '{"hooks": {"Stop": {}}}', '{"x": 1}', '{"hooks":{},"hooks":{}}']
)
def test_a_file_that_codex_cannot_load_is_refused(box, file, saved):
    box.write(file, saved)
    done = install(box, check=False)
    assert done.returncode and "~/.codex/hooks.json: " in done.stderr
    assert file.read_text() == saved and list(file.parent.iterdir()) == [file]


def test_later_groups_keep_their_position(box, file):
    install(box)
    values = json.loads(file.read_text())
    values["hooks"]["Stop"].append(THEIRS)
    file.write_text(json.dumps(values))
    assert "ask again" not in box.ways("uninstall", "--host", "codex").stdout
    assert json.loads(file.read_text()) == {"hooks": {"Stop": [{"hooks": []}, THEIRS]}}


def test_a_hook_that_followed_ours_in_one_group_is_said_to_need_approval_again(box, file):
    install(box)
    values = json.loads(file.read_text())
    values["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    file.write_text(json.dumps(values))
    assert "in one group, under Stop." in box.ways("uninstall", "--host", "codex").stdout
    assert json.loads(file.read_text()) == {"hooks": {"Stop": [THEIRS]}}


@pytest.mark.parametrize("hosts", [("claude", "codex"), ("codex", "claude")])
def test_the_model_stays_until_the_last_host_goes(box, hosts):
    model = box.write(box.home / ".cache/ways/model/tokenizer.json", "{}")
    for host in hosts:
        box.ways("install", "--no-model", "--host", host)
    assert "still wired" in box.ways("uninstall", "--host", hosts[0]).stdout and model.exists()
    assert "Removed the cache" in box.ways("uninstall", "--host", hosts[1]).stdout and not model.exists()


def test_doctor_names_what_keeps_codex_from_running_the_hooks(box, file):
    install(box)
    assert "not approved" in faults(box) and "Claude" not in faults(box)
    state = f'[hooks.state."{file}:stop:0:0"]\ntrusted_hash = "sha256:0"\n'
    box.write(file.with_name("config.toml"), f"[features]\nhooks = false\n{state}")
    found = faults(box)
    assert "for Stop: changed since approval" in found and "all hooks are switched off" in found


@pytest.mark.parametrize(
    ("said", "is_old"),
    [
        ("0.99.0", True),
        ("0.167.9", True),
        ("0.168.0", False),
        ("1.0.0-alpha.2", False),
        ("0.0.0", False),
        ("", False),
    ],
)
def test_install_and_doctor_name_a_codex_that_is_too_old(box, said, is_old):
    program = box.write(box.root / "bin/codex", f"#!/bin/sh\necho codex-cli {said}\n")
    program.chmod(0o755)
    box.env["PATH"] = f"{program.parent}:{box.env['PATH']}"
    named = f"Codex {said} is too old"
    assert [named in install(box).stdout, named in faults(box)] == [is_old, is_old]


def test_an_approval_that_codex_gave_is_recognised():
    digest = "sha256:7db9a1c2d8958c20cd321771f86605b934bc8bce58bdf69f4ac4a55df31c09d7"
    config = {"hooks": {"state": {"/hooks.json:stop:0:0": {"trusted_hash": digest}}}}
    entry = Entry("Stop", 0, 0, None, {"type": "command", "command": "true", "timeout": 60})
    assert approval.status(config, Path("/hooks.json"), entry) == "approved"
