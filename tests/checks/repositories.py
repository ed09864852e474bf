"""What the checks of files and git find in a scratch repository, with no journal. No command is run."""

import time

import pytest

from tests.bundled.workbench import Workbench
from tests.matching.catalogs import event_of
from ways.checks import registry
from ways.checks.call import Call
from ways.journal.whose import Work


@pytest.fixture
def bench(tmp_path_factory, monkeypatch):
    bench = Workbench(tmp_path_factory.mktemp("bench").resolve())
    monkeypatch.setenv("HOME", str(bench.home))
    return bench


def findings(bench, name, command, seconds=30, **fields):
    event = event_of("pre", bench.project, **{"tool": "Bash", "command": command, **fields})
    calls = [Call(event, part, Work(), time.monotonic() + seconds) for part in registry.parts(name, event)]
    return list(filter(None, map(registry.CHECKS[name].run, calls)))


def finding(bench, name, command, **fields):
    """Empty when the call would go ahead."""
    return "".join(f"{found.text}\n" for found in findings(bench, name, command, **fields))


def stakes(bench, name, command):
    return {stake for found in findings(bench, name, command) for stake in found.stakes}


def assert_finds(bench, name, command, said, **fields):
    """An empty `said` means that nothing may be found."""
    text = finding(bench, name, command, **fields)
    assert said in text
    assert bool(text) == bool(said), text
