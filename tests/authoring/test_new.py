import subprocess
from pathlib import Path

import pytest

from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog import layers
from ways.catalog.regex import Text


@pytest.mark.parametrize(
    ("way_id", "fires", "quiet"),
    [
        ("db/migrations", "add a Migration", "immigrations"),
        ("code-review", "do a code review", "review the code"),
        ("aws", "on AWS now", "aw, laws"),
        ("core", "the core of it", "score"),
        ("café", "un café noir", "tea"),
        ("日本語", "これは日本語です", "tea"),
    ],
)
def test_a_new_way_fires_on_its_name_and_lints_clean(author, way_id, fires, quiet):
    assert author.run("new", way_id, "--macro")[0] == 0
    (pattern,) = layers.load(Project(author.project)).live[way_id].triggers.regexes["pattern"]
    assert pattern.find(Text.of(fires)) and not pattern.find(Text.of(quiet))
    assert author.findings() == []


def test_a_personal_macro_reports_state(author):
    _, script = map(Path, author.json("new", "deploys", "--personal", "--macro")["files"])
    assert script == author.home / ".config/agent-ways/ways/deploys/macro.sh"
    subprocess.run(["git", "init", "-q", "-b", "trunk"], check=True)
    assert (
        subprocess.run([script], capture_output=True, text=True, check=True).stdout == "**Branch**: trunk\n"
    )


def test_given_triggers_replace_the_default(author):
    author.run("new", "db", "--commands", "^psql # x", "--globs", "*.{sql,ddl}")
    assert layers.load(Project(author.project)).live["db"].written_triggers() == {
        "commands": ["^psql # x"],
        "globs": ["*.{sql,ddl}"],
    }


@pytest.mark.parametrize("existing", ["db/db.md", "db/way.md", "db.md", "db/macro.sh"])
def test_nothing_is_overwritten_or_given_a_twin(author, existing):
    author.write(f".claude/ways/{existing}", "mine")
    before = author.snapshot()
    with pytest.raises(WaysError, match="already exists"):
        author.run("new", "db", "--macro")
    assert author.snapshot() == before


@pytest.mark.parametrize(
    "words",
    [
        *([way_id] for way_id in ("../up", "/abs", "a//b", "_hidden", "a b", "", "x.check", "x" * 300)),
        ["db", "--pattern", "("],
        ["db", "--pattern", "a|"],
    ],
)
def test_a_way_that_could_not_work_is_refused(author, words):
    with pytest.raises(WaysError):
        author.run("new", *words)
    assert not (author.project / ".claude").exists()


def test_a_link_cannot_lead_the_write_out_of_the_project(author):
    (author.project / ".claude").symlink_to(author.home)
    with pytest.raises(WaysError, match="through a link"):
        author.run("new", "db")
    assert not (author.home / "ways").exists()


def test_replacing_a_lower_way_is_said(author):
    author.run("new", "db", "--personal")
    assert "The project way db replaces the personal one" in author.run("new", "db")[1]


def test_the_hook_delivers_a_new_way_and_its_macro(author, box):
    author.run("new", "db/migrations", "--macro")
    box.ways("trust")
    answer = box.prompt("help with migrations")
    assert answer.ids == ["db/migrations"] and "**Branch**" in answer.context


def test_a_way_made_in_the_home_folder_is_not_taken_for_a_personal_one(box):
    assert "use --personal" in box.ways("author", "new", "here", cwd=box.home).stdout
    assert "use --personal" not in box.ways("author", "new", "mine", "--personal", cwd=box.home).stdout
    assert "use --personal" not in box.ways("author", "new", "ours").stdout


def test_a_given_trigger_comes_with_the_command_that_tries_it(box):
    said = box.ways("author", "new", "ship", "--commands", "^make ship").stdout
    assert "ways match --command CMD --way ship" in said
