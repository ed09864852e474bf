"""What `doctor` and `install --print` promise, held against what the client does."""

import json
import shlex
import shutil
import subprocess

import pytest

from tests.box import WAYS
from tests.real_client.harness import bash
from ways.hosts.claude import settings
from ways.hosts.claude.setup import policies, wiring

SKILLS_DIR = [{"source": "skills-dir"}]


@pytest.fixture(autouse=True)
def _a_way(client, monkeypatch):
    client.way("x", "pattern: zork", "BODY-OF-X")
    monkeypatch.setenv("HOME", str(client.home))


def delivered(client, **options):
    return client.run("zork", **options).first_seen("BODY-OF-X") is not None


def paste_hooks(client):
    client.ways("uninstall")
    client.write("home/.claude/settings.json", client.ways("install", "--print"))


@pytest.mark.parametrize(
    ("pasted", "policy", "works"),
    [
        (False, {"allowManagedHooksOnly": True}, False),
        (False, {"strictPluginOnlyCustomization": True}, False),
        (False, {"strictPluginOnlyCustomization": ["skills"]}, False),
        (False, {"strictKnownMarketplaces": []}, False),
        (False, {"strictKnownMarketplaces": SKILLS_DIR}, True),
        (False, {"blockedMarketplaces": SKILLS_DIR}, False),
        (True, {"strictPluginOnlyCustomization": ["hooks"]}, False),
        (True, {"strictPluginOnlyCustomization": ["skills"]}, True),
    ],
)
def test_a_policy_is_reported_exactly_when_it_blocks(client, pasted, policy, works):
    if pasted:
        paste_hooks(client)
    assert delivered(client, args=["--managed-settings", json.dumps(policy)]) == works
    managed = settings.read("managed", client.write("managed.json", policy))
    every_file = [*settings.read_all(client.project), managed]
    assert (not list(policies.blocks(every_file, wiring.handlers(every_file)))) == works


def doctor(client, *wrapper):
    argv = [*wrapper, WAYS, "doctor"]
    return subprocess.run(argv, cwd=client.project, env=client.env, capture_output=True, text=True).stdout


def test_doctor_names_a_managed_drop_in(client):
    client.write("etc/claude-code/managed-settings.d/10-off.json", {"disableAllHooks": True})
    mount = f"mount -t overlay overlay -o lowerdir={client.root}/etc:/etc /etc"
    private = ["unshare", "--mount", "sh", "-c", f'{mount} && exec "$@"', "sh"]
    if subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("no private mount namespace with an overlay can be made here")
    launcher = client.write("claude", f'#!/bin/sh\nexec {shlex.join([*private, client.claude])} "$@"\n')
    launcher.chmod(0o755)
    client.claude = str(launcher)
    assert not delivered(client)
    assert "disableAllHooks is set in /etc/claude-code/managed-settings.d/10-off.json" in doctor(
        client, *private
    )


@pytest.mark.parametrize(("scope", "works"), [("local", False), ("project", True)])
def test_doctor_in_a_subfolder_reads_the_settings_that_the_client_does(client, scope, works):
    subprocess.run(["git", "init", "-q", client.project], env=client.env, check=True)
    client.settings(scope, disableAllHooks=True)
    client.project /= "api"
    client.project.mkdir()
    assert delivered(client) == works
    assert ("disableAllHooks" not in doctor(client)) == works


def test_doctor_in_the_bash_sandbox_says_where_it_is(client):
    probe = ["bwrap", "--ro-bind", "/", "/", "--unshare-net", "true"]
    if not (shutil.which("bwrap") and shutil.which("socat")) or subprocess.run(probe).returncode:
        pytest.skip("the client's sandbox needs a working bubblewrap, and socat")
    client.settings(
        sandbox={"enabled": True, "enableWeakerNestedSandbox": True}, permissions={"allow": ["Bash"]}
    )
    last = client.run("go", [bash("ways doctor"), "done"]).lane()[-1]
    assert last.find("this shell is in a sandbox") and not last.find("Errno")


def test_pasted_hooks_serve_a_client_started_from_copilots_shell(client):
    paste_hooks(client)
    run = client.run(["zork", "/clear", "zork"], env={"COPILOT_CLI": "1"})
    assert [bool(request.find("BODY-OF-X")) for request in run.lane()] == [True, True]
