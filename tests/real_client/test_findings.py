"""The bundled prechecks under the real client: clean work runs, and a finding holds the call."""

import subprocess

import pytest

from tests.box import GITCONFIG
from tests.bundled.workbench import TOKEN
from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, tool

pytestmark = both_transports


def git(client, *args):
    done = subprocess.run(["git", *args], cwd=client.project, env=client.env, capture_output=True, text=True)
    return done.stdout


@pytest.fixture
def repository(client):
    client.write("home/.gitconfig", GITCONFIG)
    client.write("bin/gh", '#!/bin/sh\n[ "$1" = pr ] && echo "$*" >> "$HOME/gh-calls"\n').chmod(0o755)
    client.env["PATH"] = f"{client.root / 'bin'}:{client.env['PATH']}"
    client.settings(permissions={"allow": ["Bash"]})
    git(client, "init", "-b", "main")
    git(client, "commit", "--allow-empty", "-m", "Start")
    git(client, "init", "--bare", "../origin.git")
    git(client, "remote", "add", "origin", "../origin.git")
    git(client, "push", "-u", "origin", "main")
    return client


def held(run):
    blocks = [block for message in run.lane()[-1].body["messages"] for block in message["content"]]
    blocks = [block for block in blocks if isinstance(block, dict)]
    refused = {block["tool_use_id"] for block in blocks if "Held by ways" in str(block.get("content"))}
    return [block["input"]["command"] for block in blocks if block.get("id") in refused]


def test_a_clean_commit_push_and_pull_request_are_not_held(repository):
    repository.write("project/a.py", "print(1)\n")
    commands = [
        "git switch -c topic && git add a.py",
        "git commit -m 'Add a'",
        "git push -u origin topic",
        "gh pr create --fill",
    ]
    run = repository.run("go", [*map(bash, commands), "done"])
    assert held(run) == []
    assert git(repository, "-C", "../origin.git", "log", "--format=%s", "topic") == "Add a\nStart\n"
    assert (repository.home / "gh-calls").read_text() == "pr create --fill\n"
    # Each way came with the step before the one that it is about.
    assert run.first_seen("[way: softwaredev/delivery/commits]") == 1
    assert run.first_seen("[way: softwaredev/delivery/github/pull-request]") == 3


def test_a_search_that_would_print_a_secret_is_held(repository):
    repository.write("project/.env", f"PORT=8471\nAPI_KEY={TOKEN}\n")
    searches = [tool("Grep", pattern=name, path=".env", output_mode="content") for name in ("PORT", "KEY")]
    run = repository.run("go", [*searches, "done"], args=["--tools", "Grep"])
    assert (run.first_seen("PORT=8471"), run.first_seen("look like secrets")) == (1, 2)
    assert run.first_seen(TOKEN) is None


def test_a_secret_in_the_third_commit_is_held(repository):
    for name, text in {"a.py": "1\n", "b.py": "2\n", "c.py": f"key = '{TOKEN}'\n"}.items():
        repository.write(f"project/{name}", text)
    commands = [f"git add {name}.py && git commit -m 'Add {name}'" for name in "abc"]
    run = repository.run("go", [*map(bash, commands), "done"])
    assert held(run) == commands[2:]
    assert git(repository, "log", "--format=%s") == "Add b\nAdd a\nStart\n"
    assert run.first_seen("would add what looks like a secret, in: `c.py`") == 3
    assert run.first_seen(TOKEN) is None


def test_a_session_opens_with_facts_and_a_read_of_secrets_is_held(repository):
    repository.write("project/uv.lock", "")
    path = repository.write("project/.env", f"API_KEY={TOKEN}\n")
    run = repository.run("go", [tool("Read", file_path=str(path)), "done"])
    assert run.first_seen("Package manager: `uv`") == 0
    assert run.first_seen("whose values look like secrets") == 1
    assert TOKEN not in str(run.lane()[-1].body)
