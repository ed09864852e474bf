"""Each danger has a hold of its own, and no call leaves its text on the disk."""

import pytest

from tests import canaries
from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, tool
from tests.real_client.test_findings import git, held, repository

__all__ = ["repository"]
pytestmark = both_transports
RESET = "git reset --hard"


@pytest.fixture
def dirty(repository):
    for name in ("a.txt", "b.txt"):
        repository.write(f"project/{name}", "committed\n")
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Add files")
    git(repository, "worktree", "add", "other")
    for name in ("a.txt", "other/a.txt"):
        repository.write(f"project/{name}", "work\n")
    return repository


@pytest.mark.parametrize("name", ["a.txt", "b.txt"])
def test_the_same_command_later_in_the_turn_is_no_retry(dirty, name):
    dirty.config("journal: false\n")  # or the later work is known to be the agent's own
    commands = [RESET, "git stash", f"echo more work > {name}", RESET]
    assert held(dirty.run("go", [*map(bash, commands), "done"])) == [RESET, RESET]
    assert (dirty.project / name).read_text() == "more work\n"


@pytest.mark.parametrize("elsewhere", [["git -C other reset --hard"], ["cd other", RESET]])
def test_the_same_words_about_another_checkout_hold_again(dirty, elsewhere):
    run = dirty.run("go", [*map(bash, [RESET, *elsewhere]), "done"])
    assert held(run) == [RESET, elsewhere[-1]]
    assert (dirty.project / "other/a.txt").read_text() == "work\n"


def test_a_read_does_not_spend_the_edits_hold(client):
    client.settings(permissions={"allow": ["Edit"]})
    client.way("generated", "globs: api/gen/**", "Run the generator.")
    client.write("home/.config/agent-ways/ways/generated/precheck.sh", "echo This file is generated.")
    path = client.write("project/api/gen/a.go", "old\n")
    edit = tool("Edit", file_path=str(path), old_string="old", new_string="new")
    run = client.run("go", [tool("Read", file_path=str(path)), edit, "done"])
    assert (run.first_seen("Run the generator."), run.first_seen("This file is generated.")) == (1, 2)
    assert path.read_text() == "old\n"


def test_a_session_leaves_no_canary_outside_the_clients_own_files(client):
    client.settings(permissions={"allow": ["Bash"]})
    files = canaries.ways()
    client.config(files.pop("config.yaml"))
    for name, text in files.items():
        client.write(f"home/.config/agent-ways/{name}", text)
    exports = client.write("exports", f"export EXPORTED={canaries.VARIABLE}")
    env = {"CLAUDE_ENV_FILE": str(exports)}
    run = client.run(canaries.PROMPT, [bash(canaries.CALL), bash(canaries.CALL), "done", "done"], env=env)
    assert run.first_seen(f"{canaries.VARIABLE} {canaries.VARIABLE}") and run.first_seen(canaries.OUTPUT)
    client.run(canaries.TYPED)
    assert canaries.found_under(client.root, but="home/.claude/projects/") == ["exports"]
