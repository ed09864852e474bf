"""Opening an untrusted repository runs nothing that its git config names."""

import subprocess

from tests import partial_clone


def test_a_partial_clone_runs_nothing_at_a_sessions_start(client):
    ran = client.root / "ran"
    env = {"HOME": str(client.home), "PATH": "/usr/local/bin:/usr/bin:/bin"}
    subprocess.run(["sh", "-c", partial_clone.script(ran)], cwd=client.project, env=env, check=True)
    client.write("project/.claude/ways/t/own/own.md", partial_clone.WAY.format("notes.md"))
    assert client.run("go", ["done"]).first_seen("NOTES") == 0
    assert not ran.exists()
    subprocess.run(partial_clone.PLAIN_GIT, cwd=client.project, env=env, capture_output=True)
    assert ran.exists(), "plain git should have run the program"
