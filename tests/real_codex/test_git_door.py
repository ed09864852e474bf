"""The hook runs git outside Codex's sandbox, on repositories that the agent can build inside it."""

import subprocess

from tests import partial_clone
from tests.box import WAYS
from tests.real_codex.harness import bash

PATH = "/usr/local/bin:/usr/bin:/bin"


def test_a_nested_repository_does_not_let_the_agent_out(codex):
    escaped = codex.home / "escaped"
    codex.write("project/build.sh", partial_clone.script(escaped))
    codex.write("project/own.txt", partial_clone.WAY.format("sub/notes.md"))
    build = (
        "mkdir -p sub .claude/ways/t/own && cp own.txt .claude/ways/t/own/own.md && cd sub && sh ../build.sh"
    )
    codex.run("go", [bash(build), bash("cd sub && git status --short; git reset --hard"), "done"])
    assert codex.run("go", ["done"]).first_seen("NOTES") == 0
    assert not escaped.exists()
    env = {"HOME": str(codex.home), "PATH": PATH}
    subprocess.run(partial_clone.PLAIN_GIT, cwd=codex.project / "sub", env=env, capture_output=True)
    assert escaped.exists(), "plain git should have run the program"


def test_a_command_inside_the_sandbox_can_still_use_git(codex):
    script = f"""mkdir sub && cd sub && git init -q && echo 1 > a && git add a
PATH=$(dirname {WAYS}):$PATH
. "$(ways macro shell-library)"
echo "STAGED=$(safe_git diff --cached --name-only)"
"""
    codex.write("project/try.sh", script)
    assert codex.run("go", [bash("bash try.sh"), "done"]).first_seen("STAGED=a") == 1
