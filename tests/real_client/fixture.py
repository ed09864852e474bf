"""The `client` fixture: the real Claude Code in a sandbox, after a real `ways install`."""

import os
import subprocess

import pytest

from tests.box import WAYS
from tests.real_client.harness import Sandbox, isolated


class Client(Sandbox):
    def ways(self, *args):
        return subprocess.run(
            [WAYS, *map(str, args)],
            cwd=self.project,
            env=self.env,
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    def way(self, way_id, frontmatter, body, macro=None):
        folder = f"home/.config/agent-ways/ways/{way_id}"
        self.write(f"{folder}/way.md", f"---\n{frontmatter}\n---\n{body}\n")
        if macro:
            self.write(f"{folder}/macro.sh", macro)


@pytest.fixture
def client():
    if not os.environ.get("CLAUDE_BIN"):
        pytest.skip("CLAUDE_BIN does not name a Claude Code binary")
    if not isolated():
        pytest.skip("not in a loopback-only network namespace; run scripts/test on Linux")
    with Client() as sandbox:
        sandbox.ways("install", "--no-model")
        yield sandbox
        sandbox.ways("daemon", "stop")
