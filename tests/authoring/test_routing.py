import pytest

from ways.base.errors import WaysError

SPEED = (
    "description: making slow code fast\nvocabulary: performance profile latency optimize slow benchmark\n"
)


def test_a_table_gives_the_three_figures(author):
    for name, pattern in (("db", "sql"), ("db/index", "index"), ("ui", "button"), ("css", "colour")):
        author.way(f"pattern: {pattern}", name=name)
    table = author.write(
        "prompts.tsv",
        "prompt\texpected\talso_fine\n"
        "an sql index\tdb/index\n"  # an ancestor is no stray
        "button colour\tui\tcss\n"
        "the sql button\tui\t\n"
        "speed up the lookup\tdb/index\n"
        "press the button\tnone\n"
        "hello\tnone\n",
    )
    report = author.json("test", table)
    assert [report[name] for name in ("recall", "strays", "noisy")] == [3 / 4, 2 / 6, 1 / 2]
    assert [miss["prompt"] for miss in report["misses"]] == ["speed up the lookup"]
    assert [stray["way"] for stray in report["stray_ways"]] == ["db", "ui"]
    code, said = author.run("test", table)
    assert code == 0 and "prompts.tsv:5: miss: db/index" in said
    assert said.endswith("6 prompts: recall 0.75, strays 0.33, noisy 0.50\nPassed.\n")
    assert author.run("test", table, "--min-recall", 0.8)[0] == 1
    assert author.run("test", table, "--min-recall", 0.7, "--max-strays", 0.4)[0] == 0


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff"Prompt"\t"Expected way"\r\n"say ""sql""\tnow"\t"db"\r\n\t\r\nhello\tNone\r\n',
        'query\tway_id\tnotes\n"two\nlines of sql"\tdb\nhello\tnone\n',
        "id\tprompt\ndb\tsql\nnone\thello\n",
        '"sql" is slow\tdb\n"hello\tnone\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(author, text):
    author.way("pattern: sql", name="db")
    report = author.json("test", author.write("prompts.tsv", text))
    assert (report["prompts"], report["recall"], report["strays"]) == (2, 1, 0)


def test_a_mistyped_id_is_named_as_such(author):
    table = author.write("prompts.tsv", "hello\tnowhere\n")
    assert author.json("test", table)["misses"][0]["reason"] == "no enabled way has this id"


@pytest.mark.parametrize(
    ("text", "message"), [("no tab here\n", "tsv:1: write the prompt"), ("", "no prompts")]
)
def test_a_bad_table_is_explained(author, text, message):
    with pytest.raises(WaysError, match=message):
        author.run("test", author.write("prompts.tsv", text))


def test_an_example_does_not_vouch_for_itself_in_the_figures(author):
    author.way(SPEED + "examples:\n  - optimize this slow loop\n  - the purple heron has landed")
    assert author.run("test")[0] == 0 and author.json("test")["recall"] == 0.5
    assert [miss["prompt"] for miss in author.json("test")["misses"]] == ["the purple heron has landed"]


def test_an_only_example_is_tried_against_the_description(author):
    author.way("description: profiling slow database queries\nexamples: [profile this slow database query]")
    assert author.json("test")["recall"] == 1


def test_a_not_example_fails_only_if_its_own_way_fires(author):
    author.way("pattern: heron", name="birds")
    author.way(SPEED + "not_examples: [the heron has landed]")
    assert author.run("test")[0] == 0
    author.way(SPEED + "not_examples: [optimize this slow loop]")
    code, said = author.run("test")
    assert code == 1 and "not_example fired: demo" in said


def test_golden_prompts_are_tried_in_the_ways_own_scope_and_conditions(author):
    path = author.way(SPEED + "scope: subagent\nwhen:\n  file_exists: absent.toml")
    lines = (
        '{"kind": "direct", "prompt": "optimize this slow loop"}\n{"kind": "direct-tool", "prompt": "ls"}\n'
    )
    golden = author.write(str(path.with_name("demo.golden.jsonl")), lines)
    report = author.json("test")
    assert (report["prompts"], report["passed"]) == (1, True)
    golden.write_text(lines + "[oops\n")
    with pytest.raises(WaysError, match=r"demo\.golden\.jsonl:3"):
        author.run("test")


def test_bundled_ways_are_tried_only_when_asked(author):
    author.box.use_bundled()
    code, said = author.run("test")
    assert code == 0 and "No prompts to try" in said
    assert author.json("test", "--bundled")["prompts"] > 0
