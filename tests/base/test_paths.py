"""On a disk that ignores case, a path is known by its true name."""

import os
from argparse import Namespace
from pathlib import Path

import pytest

from tests.matching.catalogs import way_of
from ways.base.file_use import FileUse
from ways.base.paths import true_name
from ways.base.project import Project, project_around
from ways.checks import targets
from ways.cli import trust
from ways.matching import paths
from ways.matching.index import Index
from ways.shell import action_of
from ways.trust import gate


@pytest.fixture
def mac(disk):
    disk.fs.is_case_sensitive = False
    disk.write("Sources/2024/Main.swift", "work")
    return disk


def test_what_is_there_is_spelled_as_it_is_listed(mac):
    assert true_name("/HOME/me/Project/sources/2024/New/x") == "/home/me/project/Sources/2024/New/x"
    assert true_name("/home/me/project/sources/2024") == "/home/me/project/Sources/2024"
    assert project_around(Path("/home/me/PROJECT")).root == mac.project


def test_names_stay_apart_on_a_disk_that_tells_them_apart(disk):
    disk.fs.is_case_sensitive = True
    for name in ("Both", "bOTH", "One"):
        disk.write(name, "")
    for name in ("Both", "bOTH", "one"):
        assert true_name(f"{disk.project}/{name}") == f"{disk.project}/{name}"


def test_a_command_deletes_the_true_name(mac):
    [_, command] = action_of("cd SOURCES; rm 2024/main.swift", str(mac.project)).commands
    wanted = [f"{mac.project}/Sources/2024/Main.swift"]
    assert [target.path for target in targets.of(command, False).found] == wanted
    assert [file.path for file in command.files] == wanted


def test_trust_is_given_and_taken_in_any_case(mac):
    mac.way(".claude/ways/x/x.md")
    script = mac.write(".claude/ways/x/macro.sh", "echo one")
    gate.grant(Path("/home/me/Project"), pin=True)
    assert not gate.refusal(script, gate.project_layer(mac.project))
    gate.revoke(Path("/home/me/PROJECT"))
    assert gate.refusal(script, gate.project_layer(mac.project)).state == "untrusted"


def test_trust_prints_the_true_name(mac, capsys):
    trust.run(Namespace(subcommand="trust", path="/home/me/PROJECT", personal=False, no_pin=False))
    assert "Trusted /home/me/project." in capsys.readouterr().out


@pytest.mark.parametrize("key", ["globs: '{}/**'", "files: '{}/'"])
@pytest.mark.parametrize(("written", "used"), [("caf\xe9", "cafe\u0301"), ("cafe\u0301", "caf\xe9")])
def test_a_way_matches_a_path_in_either_unicode_form(tmp_path, key, written, used):
    index = Index({"menu": way_of("menu", key.format(written))})
    found = paths.find(index, Project(tmp_path), [FileUse(os.path.join(tmp_path, used, "a"), True)])
    assert {match.way.id for match in found} == {"menu"}
