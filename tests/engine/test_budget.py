"""No context is flooded."""

from tests.matching.meaning.fetched import model_folder

__all__ = ["model_folder"]

TOPICS = (
    "angular",
    "django",
    "elixir",
    "flutter",
    "kotlin",
    "laravel",
    "solidity",
    "svelte",
    "swift",
    "unity",
)


def write_rules(box, size=5_000):
    for topic in (*TOPICS, "python", "react"):
        box.way(
            f"rules/{topic}",
            f"description: {topic} conventions\nglobs: '**/*'",
            f"Write {topic} well. " * (size // 20),
        )


def test_a_crowd_of_rules_gives_each_file_the_few_that_fit_it(box):
    write_rules(box)
    first = box.edit("app/main.py", "import os")
    assert first.ids[0] == "rules/python" and "left out" in first.context and "budget" in first.notice
    later = [box.edit("app/main.py", "import os") for _ in range(3)] + [box.bash("ls") for _ in range(20)]
    assert not any("budget" in answer.notice or "left out" in answer.context for answer in later)
    assert sum(len(answer.context) for answer in (first, *later)) <= 40_000


def test_the_model_ranks_by_meaning(box, model_folder):
    box.config(f"model: {model_folder}\nbudget: 6000")
    for name, about in {
        "a": "styling web pages",
        "b": "relational database tables",
        "c": "mobile games",
    }.items():
        box.way(name, f"description: {about}\nglobs: '*'", "Be careful. " * 400)
    assert box.edit("orders.sql", "SELECT id FROM orders JOIN users").ids == ["b"]


def test_the_budget_bounds_a_context_and_a_compaction_renews_it(box):
    box.config("budget: 5,000")
    for name in "abc":
        box.way(name, f"commands: ^{name}$", "x" * 2_000)
    assert [box.bash(name).ids for name in "abc"] == [["a"], ["b"], []]
    assert box.json("match", "--command", "c", "--session", "s1")["misses"][0]["reason"] == "over budget"
    assert box.bash("c", agent_id="other").ids == ["c"]
    box.start("compact")
    assert box.bash("c").ids == ["c"]


def test_a_macros_output_counts(box):
    box.config("budget: 1000")
    box.way("x", "commands: zork\nmacro: append", macro='printf "%02000d" 0')
    assert box.bash("zork").ids == box.bash("ls").ids == []


def test_holds_findings_and_always_on_ways_need_no_budget(box):
    box.config("budget: 0")
    box.way("always", "trigger: session-start")
    box.way("holds", "commands: ^a\nhold: true")
    box.write(box.way("checks", "commands: ^b").with_name("precheck.sh"), "echo risk")
    assert box.start().ids == ["always"]
    for command, way in (("a", "holds"), ("b", "checks")):
        answer = box.bash(command, session_id=command)
        assert answer.refusal and answer.ids == [way]


def test_what_waits_for_room_lapses(box):
    box.config("budget: 1000000")
    for number in range(9):
        box.way(f"w{number}", "pattern: zork", "x" * 6_000)
    answers = [box.prompt("zork"), *(box.bash("ls") for _ in range(8))]
    assert [len(answer.ids) for answer in answers] == [1] * 5 + [0] * 4


def test_lint_and_import_name_the_always_on_ways_that_come_late(box):
    for name in "abc":
        box.write(f".cursor/rules/{name}.mdc", f"---\nalwaysApply: true\n---\n{name * 6_000}\n")
    [warning] = box.json("author", "import")["warnings"]
    box.way("p", "pattern: zork", "x" * 6_000)
    early = box.start().ids + box.prompt("zork").ids
    [late] = box.bash("ls").ids
    assert len(early) == 2 and warning.startswith(f"{late} cannot arrive")
    assert "cannot arrive" in box.ways("author", "lint").stdout
