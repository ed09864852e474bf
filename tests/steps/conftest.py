import json
from textwrap import dedent

import pytest

from ways.base.project import Project
from ways.steps import call
from ways.steps.library import Library
from ways.trust import gate


class Macros:
    """Writes macros into a box, and runs them in this process or as a command."""

    def __init__(self, box):
        self.box = box
        self.folders = {
            "personal": box.home / ".config/agent-ways/macros",
            "project": box.project / ".claude/macros",
        }

    def add(self, name, text, layer="personal"):
        return self.box.write(self.folders[layer] / f"{name}.yaml", dedent(text))

    def trust(self, pin=False):
        gate.grant(self.box.project, pin)

    def report(self, name, *words, dry=False, yes=False, **named):
        library = Library(Project(self.box.project))
        pairs = [f"{key}={value}" for key, value in named.items()]
        request = call.Invocation("shell", words=words, pairs=pairs, dry=dry, yes=yes)
        return call.call(library, library.get(name), request)

    def text(self, name, *words, **named):
        report = self.report(name, *words, **named)
        assert report.envelope["success"], report.envelope["error"]
        return report.text

    def error(self, name, *words, **named):
        envelope = self.report(name, *words, **named).envelope
        assert not envelope["success"]
        return envelope["error"]

    def run(self, text, *words, **named):
        self.add("it", text)
        return self.text("it", *words, **named)

    def fail(self, text, *words, **named):
        self.add("it", text)
        return self.error("it", *words, **named)

    def action(self, action, dry=False, **params):
        self.add("it", json.dumps({"steps": [{"action": action, "params": params}]}, ensure_ascii=False))
        return self.report("it", dry=dry).envelope

    def states(self, *options, **kwargs):
        rows = self.box.json("macro", "list", *options, **kwargs)
        return {row["name"]: row["state"] for row in reversed(rows)}

    def program(self, name, script):
        self.box.write(self.box.home / "bin" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)


@pytest.fixture
def macros(box, monkeypatch):
    box.env["PATH"] = f"{box.home}/bin:{box.env['PATH']}"
    monkeypatch.setenv("PATH", box.env["PATH"])
    made = Macros(box)
    # Stands in for the client, so that no test can reach a real one.
    made.program("claude", 'echo "[$* quiet=$WAYS_QUIET]"; cat')
    return made
