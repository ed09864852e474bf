"""An untrusted partial clone cannot make `ways` fetch, which would run a program that it names."""

import subprocess

import pytest

from tests import partial_clone


@pytest.fixture
def clone(box):
    ran = box.root / "ran"
    subprocess.run(["sh", "-c", partial_clone.script(ran)], cwd=box.project, env=box.env, check=True)
    box.write(".claude/ways/t/own/own.md", partial_clone.WAY.format("notes.md"))
    yield box
    assert not ran.exists()
    subprocess.run(partial_clone.PLAIN_GIT, cwd=box.project, env=box.env, capture_output=True)
    assert ran.exists(), "plain git should have run the program"


def test_at_a_sessions_start(clone):
    assert "NOTES" in clone.start().text


def test_in_lint(clone):
    assert "checked" in clone.ways("author", "lint", check=False).stdout


def test_in_import(clone):
    clone.write(".cursor/rules/a.mdc", "---\nglobs: '*.py'\n---\nSee @notes.md\n")
    assert "a.mdc" in clone.ways("author", "import", check=False).stdout
