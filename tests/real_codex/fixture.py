"""The `codex` fixture: the real Codex in a sandbox, after a real install and its approval."""

import os

import pytest

from tests.real_client.fixture import WithWays
from tests.real_client.harness import isolated
from tests.real_codex.harness import CODE_MODE, DIRECT_TOOLS, Sandbox

both_modes = pytest.mark.parametrize("codex_model", [CODE_MODE, DIRECT_TOOLS], ids=["code-mode", "direct"])


class Codex(WithWays, Sandbox):
    def run(self, *args, **options):
        run = super().run(*args, **options)
        dropped = [hook for hook in run.hook_runs if hook["status"] == "failed"]
        assert run.hook_runs and not dropped
        return run


@pytest.fixture
def codex_model():
    return CODE_MODE


@pytest.fixture
def codex(codex_model):
    if not os.environ.get("CODEX_BIN"):
        pytest.skip("CODEX_BIN does not name a Codex binary")
    if not isolated():
        pytest.skip("not in a loopback-only network namespace; run scripts/test on Linux")
    with Codex() as sandbox:
        sandbox.model = codex_model
        sandbox.ways("install", "--host", "codex", "--no-model")
        listing = sandbox.approve_hooks()
        assert listing["hooks"] and not listing["warnings"] and not listing["errors"]
        yield sandbox
        sandbox.ways("daemon", "stop")
