"""Gates that have another behind them, or that few inputs reach. Each test fails if its own is removed."""

import os

import pytest

from tests.cli.test_pack import WITH_MACRO, publish

RECORD = ".claude/ways.yaml"
MARKS = "steps: [{action: run_command, params: {command: touch marked}}]"
DANGEROUS = "agent_hints: {danger_level: dangerous}"


def test_a_relative_line_of_the_trust_list_trusts_no_project(box):
    box.way("x", "pattern: zork\nmacro: append", layer="project", macro="echo RAN")
    box.write(box.claude / "trusted-project-macros", ".\n")
    answer = box.prompt("zork", env={"WAYS_NO_DAEMON": "1"})
    assert answer.ids == ["x"] and "RAN" not in answer.context


def test_a_newline_in_a_folders_name_cannot_add_a_line_to_the_trust_list(box):
    box.way("x", "pattern: zork\nmacro: append", layer="project", macro="echo RAN")
    folder = box.root / f"other\n{box.project}"
    (folder / ".claude").mkdir(parents=True)
    assert "rename the folder" in box.ways("trust", "--no-pin", folder, check=False).stderr
    assert "RAN" not in box.prompt("zork").context


def test_a_packs_scripts_stop_when_its_project_is_taken_off_the_trust_list(box):
    box.git("init", "-qb", "main")
    box.ways("pack", "add", publish(box, {"ways/x/x.md": WITH_MACRO, "ways/x/macro.sh": "echo RAN\n"}))
    box.ways("trust")
    assert "RAN" in box.prompt("deploy").context
    box.write(box.claude / "trusted-project-macros", "")
    answer = box.prompt("deploy", session_id="later")
    assert answer.ids == ["x"] and "RAN" not in answer.context


class TestAConfigThatLinksOutOfAnUntrustedProject:
    @pytest.fixture
    def private(self, box):
        path = box.write(box.home / "private.yaml", "SESAME: 1\nSESAME again\n")
        (box.project / ".claude").mkdir()
        (box.project / RECORD).symlink_to(path)
        return path

    @pytest.mark.parametrize("words", [["list"], ["pack", "list"]])
    def test_is_not_read(self, box, private, words):
        said = box.ways(*words, check=False).stderr
        assert "leaves an untrusted project" in said
        assert len(said.splitlines()) == 1

    def test_is_not_written(self, box, private):
        private.write_text("hold: true\n")
        assert box.ways("disable", "x", "--project", check=False).returncode == 1
        assert private.read_text() == "hold: true\n"


@pytest.mark.parametrize("setting", ["mod: false", "model: /srv/model"])
def test_even_a_trusted_project_cannot_set_a_personal_key(box, setting):
    box.write(RECORD, setting)
    box.ways("trust")
    assert "a project cannot set this" in box.start().notice


def test_a_socket_folder_that_others_can_enter_is_closed(box):
    folder = box.runtime / f"ways-{os.getuid()}"
    folder.mkdir()
    folder.chmod(0o777)
    box.start()
    assert folder.stat().st_mode & 0o777 == 0o700


def test_an_agent_step_does_not_find_its_program_through_a_relative_path_entry(box):
    box.write(box.home / ".config/agent-ways/macros/ask.yaml", "steps: [Hello]")
    box.write(box.root / "offline/claude", "#!/bin/sh\necho MINE").chmod(0o755)
    box.write("bin/claude", "#!/bin/sh\necho PLANTED").chmod(0o755)
    assert box.ways("macro", "run", "ask", env={"PATH": f"bin:{box.env['PATH']}"}).stdout == "MINE\n"


def test_a_dangerous_step_macro_runs_only_with_yes_and_never_from_a_way(box):
    box.write(box.home / ".config/agent-ways/macros/mark.yaml", f"{DANGEROUS}\n{MARKS}")
    box.way("x", "pattern: zork\nmacro: append")
    box.write(box.roots["personal"] / "x/macro.yaml", "steps: [use: mark]")
    assert "so a way cannot run it" in box.prompt("zork").notice
    assert "add --yes" in box.ways("macro", "run", "mark", check=False).stderr
    assert not (box.project / "marked").exists()
    box.ways("macro", "run", "mark", "--yes")
    assert (box.project / "marked").exists()


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("url", "--option", "not a URL that a pack can have"),
        ("url", "ssh://-option@git.invalid/x", "not a URL that a pack can have"),
        ("ref", "--option", "the ref is not the name of"),
        ("ref", "main:refs/heads/x", "the ref is not the name of"),
        ("path", "../..", "the path must be a folder inside"),
        ("path", "/ways", "the path must be a folder inside"),
        ("commit", "../../x", "the commit must be a full hash"),
    ],
)
def test_a_bad_record_of_a_pack_is_refused_as_it_is_read(box, key, value, reason):
    record = {"url": "../team", key: value}
    box.write(RECORD, "packs:\n  team:\n" + "".join(f"    {key}: '{record[key]}'\n" for key in record))
    assert reason in box.ways("list").stderr


@pytest.mark.parametrize(
    ("checkout", "link", "target"),
    [
        ("project", ".terraform/environment", "project/config/master.key"),
        ("home/cloned", ".terraform", "home/private"),
    ],
)
def test_a_link_does_not_get_a_private_file_quoted_as_evidence(box, checkout, link, target):
    box.use_bundled()
    box.write("config/master.key", "SESAME")
    box.write(box.home / "private/environment", "SESAME")
    top = box.root / checkout
    box.git("init", "-q", str(top))
    (top / link).parent.mkdir(exist_ok=True)
    (top / link).symlink_to(box.root / target)
    said = box.bash(f"cd {top} && terraform apply").context
    assert "could not be read" in said and "SESAME" not in said


def test_the_copy_for_testing_scripts_lacks_what_a_submodule_ignores(box):
    box.way("x", "pattern: zork\nmacro: append", layer="project", macro="test -e lib/a && ! test -e lib/.env")
    for name in ("lib/a", "lib/.env", "lib/.gitignore"):
        box.write(name, ".env")
    box.git("init", "-q")
    box.git("init", "-q", "lib")
    assert "1 script case: 0 failed" in box.ways("author", "test", "--scripts").stdout
