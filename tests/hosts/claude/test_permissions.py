from pathlib import Path

import pytest

from ways.hosts import permissions
from ways.hosts import rules as claude_rules
from ways.hosts.claude.settings import Settings

PROJECT = Path("/srv/my [app]")


def rules(scope="project", **lists):
    return Settings(scope, Path("/home/kim/.claude/settings.json"), {"permissions": lists})


def effect(needed, *files):
    entry = permissions.deciding(permissions.parse(needed), claude_rules.entries(files), PROJECT)
    return entry and entry.effect


@pytest.mark.parametrize(
    ("grant", "covered", "not_covered"),
    [
        ("Bash(gh:*)", ["Bash(gh *)", "Bash(gh)", "Bash(gh pr:*)"], ["Bash(ghx:*)", "Bash(gh*)", "Bash"]),
        ("Bash(gh *)", ["Bash(gh:*)", "Bash(gh pr list)"], ["Bash(GH:*)", "Read(gh x)"]),
        ("Bash(gh*)", ["Bash(ghx a)", "Bash(gh:*)"], ["Bash(g:*)"]),
        ("Bash(gh)", ["Bash(gh)"], ["Bash(gh:*)", "Bash(gh pr)"]),
        ("Bash(gh pr:*)", ["Bash(gh pr view:*)"], ["Bash(gh:*)", "Bash(gh prune)"]),
        ("Bash(git * main)", ["Bash(git push * main)"], ["Bash(git push:*)", "Bash(git main)"]),
        ("Bash(* --version)", ["Bash(node --version)"], ["Bash(node:*)"]),
        ("Bash(ls [a]?)", ["Bash(ls [a]?)"], ["Bash(ls ab)"]),
        ("Bash(*)", ["Bash", "Bash(rm:*)"], ["Read"]),
        ("*", [], ["Bash(gh:*)"]),
        ("Edit", ["Edit(src/**)"], ["Read", "Write"]),
        ("Edit(src/**)", ["Write(src/a)"], ["Write(x/src/a)"]),
        ("Write(src/**)", [], ["Write(src/**)", "Edit(src/a)"]),
        ("Write", ["Write(a)"], ["Edit(a)"]),
        ("Read(src/**)", ["Read(./src/a/*.py)", "Read(/src/**)", "Grep(src/a)"], ["Read", "Read(lib/a)"]),
        ("Read(src/*.py)", ["Read(src/a*.py)"], ["Read(src/**/*.py)", "Read(src/*)"]),
        ("Read(*.env)", ["Read(deep/a.env)"], ["Read(~/a.env)"]),
        ("Read(./.env)", ["Read(/.env)", "Read(.env)", "Read(./.env)"], ["Read(a.env)"]),
        ("Read(//srv/**)", ["Read(docs/**)"], ["Read(//etc/hosts)"]),
        ("Read(~/.aws/**)", ["Read(~/.aws/config)"], ["Read(.aws/config)"]),
        ("WebFetch(domain:*.a.test)", ["WebFetch(domain:x.a.test)"], ["WebFetch(domain:b.test)"]),
        ("mcp__db", ["mcp__db__query", "mcp__db__*"], ["mcp__db2__query"]),
        ("mcp__db__get_*", ["mcp__db__get_row"], ["mcp__db"]),
        ("Task(Explore)", ["Agent(Explore)"], ["Agent(Plan)"]),
    ],
)
def test_a_rule_covers_only_what_it_names(grant, covered, not_covered):
    granted = [needed for needed in covered + not_covered if effect(needed, rules(allow=[grant]))]
    assert granted == covered


def test_deny_beats_ask_beats_allow_whatever_the_file():
    local = rules("local", allow=["Bash(gh pr list)"])
    assert effect("Bash(gh pr list)", rules("user", ask=["Bash(gh:*)"]), local) == "ask"
    assert effect("Bash(gh pr list)", rules("user", deny=["*"], ask=["Bash"]), local) == "deny"


@pytest.mark.parametrize("needed", ["Read(src/**)", "Edit(src/**)", "Write", "Read"])
def test_a_folder_denied_at_any_depth_is_an_exception_to_reads_and_edits(needed):
    entries = claude_rules.entries([rules(deny=["Read(secrets/**)", "Read(lib/a/**)"])])
    found = [entry.rule.text for entry in permissions.exceptions(permissions.parse(needed), entries, PROJECT)]
    assert found == ["Read(secrets/**)", "Read(lib/a/**)"][: 1 if "src" in needed else 2]


def test_one_slash_is_relative_to_the_settings():
    assert effect("Read(src/a)", rules("project", allow=["Read(/src/**)"])) == "allow"
    assert effect("Read(src/a)", rules("user", allow=["Read(/src/**)"])) is None


def test_managed_settings_can_shut_out_the_rest():
    managed = Settings("managed", Path("/etc/m.json"), {"allowManagedPermissionRulesOnly": True})
    assert effect("Read", rules(allow=["Read"]), managed) is None


@pytest.mark.parametrize("text", ["gh", "Bash(gh", "", "bash(gh:*)", "Bash gh"])
def test_other_text_is_no_rule(text):
    assert permissions.parse(text) is None
