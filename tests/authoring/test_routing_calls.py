import json

import pytest

from ways.base.errors import WaysError

TRIGGERS = "commands: make deploy\nfiles: \\.sql$\nreads: \\.env$\ncontent: DROP TABLE\noutput: deadlock"


def golden(author, *entries, frontmatter=TRIGGERS):
    path = author.way(frontmatter).with_name("demo.golden.jsonl")
    author.write(str(path), "\n".join(map(json.dumps, entries)))


@pytest.mark.parametrize(
    ("call", "fires"),
    [
        ({"command": "cd app && make deploy"}, True),
        ({"command": "make test"}, False),
        ({"file": "a.py", "content": "DROP TABLE users"}, False),
        ({"file": "a.sql", "content": "DROP TABLE users"}, True),
        ({"file": "a.sql", "content": "pass"}, False),
        ({"read": ".env"}, True),
        ({"read": "a.py"}, False),
        ({"output": "ERROR: deadlock detected"}, True),
        ({"command": "psql", "output": "ok"}, False),
    ],
)
def test_a_golden_call_passes_only_if_it_says_what_happens(author, call, fires):
    golden(author, call | {"fires": fires})
    assert author.run("test")[0] == 0
    golden(author, call | {"fires": not fires})
    code, said = author.run("test")
    assert code == 1 and "demo.golden.jsonl:1" in said and "1 call: 1 failed" in said


def test_a_failure_says_why(author):
    frontmatter = "commands: make\nunless:\n  commands: make test"
    golden(author, {"command": "make test"}, {"command": "make all", "fires": False}, frontmatter=frontmatter)
    said = author.run("test")[1]
    assert 'miss: demo for command "make test" (unless' in said
    assert 'should not fire: demo for command "make all" (commands: make)' in said


@pytest.mark.parametrize(
    "more", ["at: stop", "scope: subagent", "hold: each", "when:\n  file_exists: absent"]
)
def test_a_call_is_tried_however_its_way_is_delivered(author, more):
    golden(author, {"command": "make"}, frontmatter=f"commands: make\n{more}")
    report = author.json("test")
    assert (report["calls"], report["prompts"], report["passed"]) == (1, 0, True)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"command": "ls", "fire": False}, "`fire` is not a key"),
        ({"command": "ls", "fires": "no"}, "true or false"),
        ({"command": ["ls"]}, "must be text"),
        ({"content": "x"}, "needs a `file`"),
        ({"command": "ls", "read": "a"}, "a line of its own"),
        ({}, "one object on each line"),
    ],
)
def test_a_bad_golden_line_is_explained(author, entry, message):
    golden(author, entry)
    with pytest.raises(WaysError, match=message):
        author.run("test")


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("\tmake deploy\t\t\tdemo", 0),
        ("\tmake test\t\t\tdemo", 1),
        ("\tmake deploy\t\t\tnone", 1),
        ("\tmake test\t\t\tNone", 0),
        ('\t\ta.sql\t"x\r\nDROP TABLE y"\tNot demo', 1),
        ("\t\ta.sql\tpass\tnot demo", 0),
        ("hello\t\t\t\tdemo", 0),
    ],
)
def test_a_table_fails_on_any_call(author, row, code):
    author.way(TRIGGERS)
    table = author.write("cases.tsv", f"\ufeffPrompt\tCommand\tFile\tContent\tExpected\r\n{row}\r\n")
    assert author.run("test", table)[0] == code


def test_a_prompt_tables_own_file_column_is_still_ignored(author):
    author.way("pattern: sql")
    table = author.write("cases.tsv", "prompt\texpected\tnotes\tfile\nsql\tdemo\t\tlog.txt\n")
    assert author.json("test", table)["recall"] == 1


def test_a_mistyped_id_cannot_pass_as_not_firing(author):
    with pytest.raises(WaysError, match='tsv:2: there is no way "dmeo"'):
        author.run("test", author.write("cases.tsv", "command\tway\nls\tnot dmeo\n"))


@pytest.mark.parametrize(
    ("reply", "fires"),
    [("It should work.", True), ("It works.", False), ("It should work; untested.", False)],
)
def test_a_reply_is_tried_from_a_golden_line_or_a_table(author, reply, fires):
    frontmatter = "reply: should work\nunless:\n  reply: untested"
    golden(author, {"reply": reply, "fires": fires}, frontmatter=frontmatter)
    assert author.run("test")[0] == 0
    table = author.write("cases.tsv", f"reply\texpected\n{reply}\tdemo\n")
    assert author.run("test", table)[0] == (not fires)


def test_a_prompt_fires_a_way_that_waits_for_the_end_of_the_turn(author):
    golden(author, {"prompt": "ship it"}, frontmatter="pattern: ship\nat: stop")
    assert author.json("test")["recall"] == 1
