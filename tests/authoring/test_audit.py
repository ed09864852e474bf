import json

import pytest

from ways.authoring import advice
from ways.hosts import permissions


def settings(author, name, **rules):
    author.write(name, json.dumps({"permissions": rules}))


def test_every_layer_is_held_against_every_settings_file(author):
    author.way("pattern: a1\nrequires: [Bash(gh pr:*), Bash(rm:*)]")
    author.write("~/.config/agent-ways/ways/b.md", "---\npattern: a1\nrequires: Bash(aws:*)\n---\nx")
    author.write("~/.claude/hooks/ways/c.md", "---\npattern: a1\nrequires: Bash(jq:*), jq\n---\nx")
    settings(author, "~/.claude/settings.json", deny=["Bash(rm *)"])
    settings(author, ".claude/settings.json", ask=["Bash(aws *)"], deny=["Bash(gh pr merge:*)"])
    settings(author, ".claude/settings.local.json", allow=["Bash(gh *)", "Bash(rm:*)", "Bash(aws:*)"])
    result = author.json("permissions")
    assert [(need["layer"], need["requires"], need["status"]) for need in result["requirements"]] == [
        ("personal", "Bash(aws:*)", "ask"),
        ("shipped", "Bash(jq:*)", "missing"),
        ("shipped", "jq", "missing"),
        ("project", "Bash(gh pr:*)", "granted"),
        ("project", "Bash(rm:*)", "denied"),
    ]
    assert result["allow"] == ["Bash(jq:*)"]
    assert result["requirements"][3]["exceptions"][0]["rule"] == "Bash(gh pr merge:*)"


def test_pasting_the_lines_closes_the_gaps(author):
    author.way("pattern: a1\nrequires: ['Bash(echo \"hi\")', Read, Write(docs/**)]")
    code, text = author.run("permissions")
    assert code == 0 and "deprecated" in text and "only switch" in text and "not trusted" in text
    assert author.run("permissions", "--check")[0] == 1
    pasted = "".join(line for line in text.splitlines() if line.startswith('  "'))
    author.write(".claude/settings.local.json", f'\ufeff{{"permissions": {{"allow": [{pasted}]}}}}\r\n')
    assert author.run("permissions", "--check")[0] == 0


def test_a_way_that_cannot_fire_is_listed_but_no_gap(author):
    author.way("pattern: a1")
    author.write("~/.config/agent-ways/ways/demo.md", "---\npattern: a1\nrequires: Read\n---\nx")
    assert [need["idle"] for need in author.json("permissions")["requirements"]] == ["shadowed"]
    assert author.run("permissions", "--check")[0] == 0


def test_unreadable_settings_are_named_and_fail_the_check(author):
    author.way("pattern: a1\nrequires: Read")
    settings(author, "~/.claude/settings.json", allow=["Read", 7, None], ask="Read")
    assert "permissions.ask is not a list" in author.run("permissions")[1]
    settings(author, "~/.claude/settings.json", allow=["Read"])
    author.write(".claude/settings.json", '{"permissions": {"deny": ["Read",]}}')
    code, text = author.run("permissions", "--check")
    assert code == 1 and ".claude/settings.json: line 1" in text


def test_a_fresh_install_lists_the_bundled_entries_and_has_no_gap(box):
    box.use_bundled()
    result = box.json("author", "permissions", "--check")
    assert {need["layer"] for need in result["requirements"]} == {"bundled"}
    assert (result["gaps"], result["allow"]) == (0, [])


@pytest.mark.parametrize(
    "rule",
    [
        *(
            f"Bash({start}:*)"
            for start in ("awk", "git", "git log", "gh", "gh api", "gh pr", "python3", "find")
        ),
        *(f"Bash({start}:*)" for start in ("sed", "xargs", "make", "npm run", "sort", "unheard-of", "./cat")),
        *("Bash", "Bash(*)", "Bash(* --version)", "Bash(ls*)", "Bash(git * status)", "Bash(cat a; sh)"),
        *("Bash(npm test)", "PowerShell", "Monitor", "mcp__shell", "Edit", "Write(**)", "Edit(.git/hooks/*)"),
        *("Edit(~/.bashrc)", "Edit(src/../../**)"),
    ],
)
def test_a_rule_that_may_amount_to_a_shell_is_objected_to(rule):
    assert advice.objection(permissions.parse(rule))


def test_such_a_rule_stays_a_gap_and_the_reason_is_given(author):
    author.way("pattern: a1\nrequires: [Bash(awk:*), Bash(git status:*)]")
    result = author.json("permissions")
    assert (result["gaps"], result["allow"]) == (2, ["Bash(git status:*)"])
    assert "Not advised: Bash(awk:*), because awk can be made to run" in author.run("permissions")[1]


def test_lint_adds_only_harmless_rules(author):
    path = author.way("pattern: a1\nmacro: append", script="git status | awk 1 | wc -l\n")
    [left] = author.json("lint", "--fix")["findings"]
    assert "lacks awk" in left["message"] and "Bash(awk:*)" not in left["message"]
    assert 'requires: ["Bash(git status:*)", "Bash(wc:*)"]' in path.read_text()


def test_the_persons_own_entries_come_last_where_they_are_seen(box):
    box.use_bundled()
    box.way("alpha", "pattern: a1\nrequires: Bash(jq:*)")
    table = box.ways("author", "permissions").stdout.split("\n\n")[0]
    assert table.splitlines()[-1].startswith("alpha ")
