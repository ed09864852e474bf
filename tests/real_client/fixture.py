"""The `client` fixture: the real Claude Code in a sandbox, after a real `ways install`."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.box import WAYS
from tests.real_client.harness import Sandbox, isolated


class WithWays:
    """What a user does with `ways` in a Scratch."""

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


class Client(WithWays, Sandbox):
    transport = None

    def transports(self):
        """What has carried the last prompt of each session."""
        database = self.home / ".local/state/ways/ways.db"
        if not database.exists():
            return set()
        with closing(sqlite3.connect(database)) as connection:
            records = [json.loads(text) for (text,) in connection.execute("SELECT record FROM records")]
        relayed = {record["is_relayed"] for record in records} - {None}
        return {"mod" if by_mod else "hooks" for by_mod in relayed}

    def config(self, text):
        switch = "mod: false\n" if self.transport == "hooks" else ""
        self.write("home/.config/agent-ways/config.yaml", switch + text)


both_transports = pytest.mark.parametrize("transport", ["mod", "hooks"])


@pytest.fixture
def transport():
    """What must serve the prompts; None where a test makes no claim."""


@pytest.fixture
def client(transport):
    if not os.environ.get("CLAUDE_BIN"):
        pytest.skip("CLAUDE_BIN does not name a Claude Code binary")
    if not isolated():
        pytest.skip("not in a loopback-only network namespace; run scripts/test on Linux")
    with Client() as sandbox:
        sandbox.ways("install", "--no-model")
        sandbox.transport = transport
        sandbox.config("")
        yield sandbox
        sandbox.ways("daemon", "stop")
        assert not transport or sandbox.transports() <= {transport}
