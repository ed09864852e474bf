"""The mod, as far as it can be checked with no client. tests/real_client has the rest."""

import re
from pathlib import Path

import pytest

from tests import mod_breaks
from ways.hosts.claude.setup import plugin

SOURCE = "".join(path.read_text() for path in Path(plugin.__file__).parents[1].glob("mod/hooks/*.ts*"))


def test_every_call_that_the_mod_makes_is_broken_in_some_test():
    calls = {"".join(call.split()) for call in re.findall(r"\$\s*\.\w+\s*\.\w+\(", SOURCE)}
    assert "$.session.usage(" in calls
    assert calls - {each.old for each in mod_breaks.ALL} == set()


def test_every_break_still_applies():
    assert [each.old for each in mod_breaks.ALL if each.old not in SOURCE] == []


@pytest.mark.parametrize(("version", "is_reported"), [("2.1.400", True), ("2.1.401", False)])
def test_doctor_reports_a_fault_of_this_client_until_the_next_install(box, version, is_reported):
    def serving():
        [found] = [each for each in box.json("doctor", check=False)["findings"] if each["topic"] == "serving"]
        return found["level"], "2.1.400 (session.usage)" in found["message"]

    program = box.write(box.root / "bin/claude", f"#!/bin/sh\necho '{version} (Claude Code)'\n")
    program.chmod(0o755)
    box.env["PATH"] = f"{program.parent}:{box.env['PATH']}"
    box.ways("install", "--no-model")
    box.write(box.claude / "plugins/data/ways-fast-skills-dir/faults/2.1.400", "session.usage")
    assert serving() == ("note" if is_reported else "ok", is_reported)
    box.ways("install", "--no-model")
    assert serving() == ("ok", False)


def test_a_call_is_held_although_the_mod_could_not_name_its_tool(box):
    box.way("ship", "commands: ^ship\nhold: true")
    assert box.send("PreToolUse", tool_input={"command": "ship"}, ways_mod={}).refusal


def test_uninstalling_removes_the_mods_faults(box):
    box.ways("install", "--no-model")
    record = box.write(box.home / ".claude/plugins/data/ways-fast-skills-dir/faults/2.1.400", "session.usage")
    box.ways("uninstall")
    assert not record.parents[1].exists()
