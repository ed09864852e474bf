"""An imported hookify rule fires where the rule did, and nowhere else."""

import random
import re

import pytest

from ways.authoring.importing import lookaround
from ways.authoring.importing.rule import NoEquivalent


def conditions(event, *rows):
    items = [f"  - field: {row[0]}\n    operator: {row[1]}\n    pattern: {row[2]}" for row in rows]
    return f"event: {event}\nconditions:\n" + "\n".join(items)


def bring(author, rule):
    author.write(".claude/hookify.rule.local.md", f"---\n{rule}\naction: block\n---\nText\n")
    (outcome,) = author.json("import")["rules"]
    return outcome


def is_held(box, call):
    if isinstance(call, str):
        return bool(box.bash(call).refusal)
    return bool(box.edit(*call).refusal)


@pytest.mark.parametrize(
    ("rule", "innocent", "guilty"),
    [
        (
            conditions("bash", ("command", "contains", "push"), ("command", "not_contains", "--dry-run")),
            ["git push --dry-run", "git status"],
            ["git push", "git push origin main"],
        ),
        (
            "event: bash\npattern: git push.*--force(?!-with-lease)",
            ["git push --force-with-lease"],
            ["git push --force", "git push --force-with-lease && git push up --force"],
        ),
        (
            conditions("bash", ("command", "regex_match", "^helm"), ("command", "contains", "prod")),
            ["helm list", "make prod"],
            ["helm upgrade prod ."],
        ),
        (
            "event: bash\npattern: ^(?=.*deploy)(?=.*live)(?!.*--check)",
            ["make deploy", "make live deploy --check"],
            ["make live deploy", "make deploy live"],
        ),
        ("event: bash\npattern: (?<!uv )pip install", ["uv pip install a"], ["pip install a"]),
        (
            conditions(
                "file",
                ("file_path", "ends_with", ".ts"),
                ("file_path", "not_contains", ".test."),
                ("new_text", "contains", "TODO"),
            ),
            [("a.test.ts", "TODO"), ("a.ts", "a todo list"), ("a.py", "TODO")],
            [("a.ts", "TODO"), ("b.ts", "// TODO")],
        ),
        (
            conditions("file", ("file_path", "ends_with", ".sh"), ("content", "not_contains", "set -e")),
            [("a.sh", "#!/bin/sh\nset -e\n"), ("a.py", "x"), "sed -i s/a/b/ a.sh"],
            [("a.sh", "ls")],
        ),
        (
            conditions("file", ("content", "contains", "fetch("), ("content", "contains", "http:")),
            [("a.js", "fetch(url)")],
            [("a.js", "url = 'http://a'\nfetch(url)")],
        ),
        ("event: file\npattern: 'except(?! \\w)'", [("a.py", "except KeyError:")], [("a.py", "except:")]),
        ("event: file\ntool_matcher: Edit\npattern: TODO", [("a.py", "TODO")], []),
    ],
)
def test_a_block_holds_each_guilty_call_and_no_innocent_one(author, box, rule, innocent, guilty):
    assert bring(author, rule)["status"] == "created"
    assert author.json("lint")["errors"] == 0
    assert [call for call in innocent if is_held(box, call)] == []
    assert [call for call in guilty if not is_held(box, call)] == []


def test_a_prompt_rule_keeps_its_exception(author, box):
    bring(
        author, conditions("prompt", ("user_prompt", "contains", "ship"), ("prompt", "not_contains", "later"))
    )
    assert box.prompt("ship it later").ids == []
    assert box.prompt("ship it").ids == ["hookify/rule"]


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        (conditions("file", ("file_path", "contains", "src"), ("old_text", "contains", "a")), "old_text"),
        (conditions("all", ("file_path", "contains", "src"), ("command", "contains", "a")), "no one call"),
        (conditions("bash", ("file_path", "contains", "src")), "has no field"),
        (conditions("file", ("file_path", "not_contains", "a"), ("content", "not_contains", "b")), "both"),
        ("event: file\npattern: (a(?!b)|c)d", "look-around"),
        ("event: bash\ntool_matcher: Write\npattern: rm", "tool_matcher"),
    ],
)
def test_a_rule_that_would_lose_a_condition_is_skipped_with_the_reason(author, rule, says):
    outcome = bring(author, rule)
    assert outcome["status"] == "skipped"
    assert says in outcome["notes"][0]


def test_a_split_regex_never_matches_where_python_would_not():
    chance = random.Random(1)
    pieces = [
        "a",
        "b",
        "c+",
        ".*",
        "^",
        "|",
        "(?!a)",
        "(?!.*b)",
        "(?=.*c)",
        "(?=b)",
        "(?<!a)",
        "(?<=b)",
        "[(|]",
    ]
    matched = 0
    for _ in range(1500):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 4)))
        try:
            split = lookaround.split(pattern)
        except NoEquivalent:
            continue
        for _ in range(20):
            text = "".join(chance.choices("abc(", k=chance.randint(1, 5)))
            wanted = bool(re.search(split.required, text))
            ours = wanted and not any(re.search(regex, text) for regex in split.excluded)
            theirs = bool(re.search(pattern, text))
            assert ours == theirs or (theirs and not split.exact), (pattern, text, split)
            matched += ours
    assert matched > 1000
