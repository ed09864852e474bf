import os

import pytest
from hypothesis import HealthCheck, settings

from tests.box import Box
from tests.fake_disk import disk
from tests.real_client.fixture import client, transport
from tests.real_codex.fixture import codex, codex_model

__all__ = ["client", "codex", "codex_model", "disk", "transport"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"client", "codex"} & set(item.fixturenames):
            item.add_marker("client")


@pytest.fixture(autouse=True)
def _no_real_home(tmp_path_factory, monkeypatch):
    """No test can reach the real home or session, whether or not it asks for a box."""
    for name in list(os.environ):
        if name.startswith(("XDG_", "WAYS_", "CLAUDE", "CODEX")) and not name.endswith("_BIN"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def box(monkeypatch):
    """A scratch home and project with the bundled ways turned off; see Box.use_bundled."""
    with Box() as scratch:
        for name in ("HOME", "XDG_RUNTIME_DIR"):
            monkeypatch.setenv(name, scratch.env[name])
        monkeypatch.chdir(scratch.project)
        yield scratch
