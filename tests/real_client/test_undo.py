"""A loss is told in the real client, and the agent can bring it back."""

import subprocess

from tests.box import WAYS
from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, tool

NOTES = "Thoughts that are nowhere else.\n"
TOLD = "work that is nowhere else: notes.md"
SCRIPT = "python3 -c \"import os; os.remove('notes' + '.md')\""


def prepare(client):
    client.settings(permissions={"allow": ["Bash", "Read", "Write"]})
    subprocess.run(["git", "init", "-q"], cwd=client.project, env=client.env, check=True)
    return client.write("project/notes.md", NOTES)


@both_transports
def test_a_loss_comes_with_the_calls_result_and_is_undone(client):
    notes = prepare(client)
    run = client.run("go", [bash(SCRIPT), bash(f"{WAYS} undo 1"), "done"])
    assert run.first_seen(TOLD) == 1 and notes.read_text() == NOTES


@both_transports
def test_a_call_that_fails_is_told_too(client):
    prepare(client)
    assert client.run("go", [bash(f"{SCRIPT}; exit 3"), "done"]).first_seen(TOLD) == 1


@both_transports
def test_the_agents_own_file_goes_without_a_word(client):
    notes = prepare(client)
    notes.unlink()
    run = client.run("go", [tool("Write", file_path=str(notes), content=NOTES), bash(SCRIPT), "done"])
    assert run.first_seen(TOLD) is None and not notes.exists()
    client.ways("undo", 1)
    assert notes.read_text() == NOTES
