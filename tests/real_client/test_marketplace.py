"""A teammate who has only Claude Code installs ways from the repository, served on loopback."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.git_server import serving
from tests.real_client.harness import bash, tool

REPO = Path(__file__).parents[2]
WHEELS = REPO / ".cache/wheels"


def git(client, folder, *args):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *args], cwd=folder, env=client.env, check=True, capture_output=True)


def commit_all(client, folder):
    for args in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "a change"]):
        git(client, folder, *args)


@pytest.fixture
def url(client):
    """Of a server that has this checkout as `ways.git`, installed as a plugin that is yet to be built."""
    if not WHEELS.is_dir():
        pytest.skip("scripts/test has not downloaded the wheels")
    listed = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=REPO, text=True)
    for name in filter(lambda name: (REPO / name).is_file(), listed.split("\0")):
        copy = client.root / "served/ways.git" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPO / name, copy)
    commit_all(client, client.root / "served/ways.git")
    (client.root / "bin").mkdir()
    (client.root / "bin/claude").symlink_to(client.claude)
    client.env |= {
        "PATH": f"{client.root}/bin:{client.env['PATH']}",
        "PYTHON": os.path.realpath(sys.executable),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(WHEELS),
        "PIP_CONFIG_FILE": os.devnull,
    }
    client.write("home/.config/agent-ways/config.yaml", "semantic: false\n")
    with serving(client.root / "served") as address:
        done = client.cli("plugin", "install", "ways", "--marketplace", f"{address}/ways.git")
        assert done.returncode == 0, done.stdout + done.stderr
        yield address
    wait_for_builder(client)
    if (data(client) / "bin/ways").exists():
        plugins_ways(client, "daemon", "stop")


def data(client):
    return client.home / ".claude/plugins/data/ways-ways"


def wait_for_builder(client):
    deadline = time.monotonic() + 240
    while (data(client) / "setup.lock").is_symlink():
        assert time.monotonic() < deadline, (data(client) / "setup.log").read_text()
        time.sleep(0.2)


def plugins_ways(client, *args):
    argv = [data(client) / "bin/ways", *args]
    return subprocess.run(argv, cwd=client.project, env=client.env, capture_output=True, text=True)


def test_the_plugin_builds_itself_and_brings_a_packs_way_and_a_nested_one(client, url):
    client.way("mine", "pattern: zork", "BODY-OF-MINE")
    client.write("project/api/.claude/ways/orm.md", "---\nglobs: models/**\n---\nBODY-OF-NESTED\n")
    model = client.write("project/api/models/user.py", "")
    commit_all(client, client.project)

    def until_built():
        wait_for_builder(client)
        time.sleep(3)  # for the start of the session to be handed over

    first = client.run(["zork", until_built, "zork"], timeout=300)
    assert first.first_seen("BODY-OF-MINE") == 1, "the first prompt must not wait for the environment"
    assert first.first_seen("Available Ways") == 1

    client.write("served/team.git/ways/review.md", "---\npattern: zork\n---\nBODY-OF-PACK\n")
    commit_all(client, client.root / "served/team.git")
    client.ways("pack", "add", f"{url}/team.git")
    shutil.rmtree(client.home / ".cache/ways/packs")  # as for a teammate who has just pulled
    assert "ways pack sync" in str(client.run("zork").events)
    assert plugins_ways(client, "pack", "sync").returncode == 0

    script = [bash("ways list"), tool("Read", file_path=str(model)), "done"]
    run = client.run("zork", script, args=["--allowedTools", "Bash(ways:*)"])
    assert run.first_seen("TRIGGERS") == 1, "`ways` is on the PATH of Claude's shell"
    assert run.first_seen("BODY-OF-PACK") == 0
    assert run.first_seen("BODY-OF-NESTED") == 2
    # The fixture ran `ways install` too, and nothing comes twice.
    assert [len(run.lane()[0].find(text)) for text in ("BODY-OF-MINE", "Available Ways")] == [1, 1]
    assert any("ways:transform_json" in event.get("slash_commands", ()) for event in run.events)

    doctor = plugins_ways(client, "doctor")
    assert "serving the mod\n" in doctor.stdout
    assert doctor.returncode == 0 and "ways@ways from the marketplace" in doctor.stdout, doctor.stdout
    assert "Removed the plugin ways@ways" in plugins_ways(client, "uninstall").stdout
    assert not data(client).exists()
    assert client.run("zork").first_seen("BODY-OF-MINE") is None


def test_a_failed_build_breaks_nothing_and_the_next_outlives_a_short_session(client, url):
    client.way("mine", "pattern: zork", "BODY-OF-MINE")
    python = client.env["PYTHON"]
    client.env["PYTHON"] = "no-such-python"
    assert client.run("hello", [bash("true"), "done"]).results[0]["result"] == "done"
    time.sleep(1)
    wait_for_builder(client)
    assert "setting up failed" in str(client.run("hello").events)
    with pytest.raises(subprocess.CalledProcessError) as doctor:
        client.ways("doctor")
    assert "could not build its environment" in doctor.value.stdout

    wait_for_builder(client)
    client.run("hello", env={"PYTHON": python})
    wait_for_builder(client)
    assert client.run("zork").first_seen("BODY-OF-MINE") == 0
