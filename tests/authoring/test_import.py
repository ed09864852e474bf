import json

import pytest
import yaml

from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog import layers

CURSOR = ".cursor/rules/style.mdc"
COPILOT = ".github/instructions/style.instructions.md"
KIRO = ".kiro/steering/style.md"
WINDSURF = ".windsurf/rules/style.md"
HOOKIFY = ".claude/hookify.style.local.md"
CLINE = ".clinerules/style.md"
CONTINUE = ".continue/rules/style.md"
OPENHANDS = ".openhands/microagents/style.md"
RULESYNC = ".rulesync/rules/style.md"
ALWAYS = {"trigger": ["session-start"]}
BODY = "# Invoices\n\nRound invoice totals once.\n\n---\n\n    indented"


def imported(author, name, frontmatter, *paths):
    """The outcome and the way, which must lint without errors and be valid YAML."""
    author.write(name, BODY if frontmatter is None else f"---\n{frontmatter}\n---\n{BODY}\n")
    (outcome,) = author.json("import", *paths)["rules"]
    if outcome["status"] != "created":
        return outcome, None
    way = layers.load(Project(author.project)).live[outcome["id"]]
    assert way.body == BODY
    assert yaml.safe_load(way.path.read_text().split("---\n")[1])["imported_from"]
    assert author.json("lint")["errors"] == 0
    return outcome, way


@pytest.mark.parametrize(
    ("name", "frontmatter", "triggers"),
    [
        (
            CURSOR,
            "description: a: b\nglobs: *.{ts,tsx},db/**\nalwaysApply: false",
            {"globs": ["*.{ts,tsx}", "db/**"]},
        ),
        (CURSOR, 'globs: "*.ts", "*.js"', {"globs": ["*.ts", "*.js"]}),
        (CURSOR, "globs: [*.ts, *.js]", {"globs": ["*.ts", "*.js"]}),
        (CURSOR, "globs:\n  *.ts\n  *.js", {"globs": ["*.ts", "*.js"]}),
        (CURSOR, "globs: *.{ts, js}, *.@(c|h)", {"globs": ["*.{ts,js}", "*.{c,h}"]}),
        (CURSOR, "globs: my docs/*.md", {"globs": ["my docs/*.md"]}),
        (CURSOR, "globs: !*.md", {"globs": ["**", "!*.md"]}),
        (CURSOR, "description:\nglobs:\nalwaysApply: True", ALWAYS),
        (CURSOR, "globs: *.ts\nalwaysApply: true", {"globs": ["*.ts"], **ALWAYS}),
        (CURSOR, "description: Billing sums\nglobs: []", {"meaning": ["Billing sums"]}),
        (CURSOR, "description:\nglobs:\nalwaysApply: false", {}),
        (CURSOR, "description:\n  Billing: sums\nglobs:", {"meaning": ["Billing: sums"]}),
        (".cursor/rules/style/RULE.md", "alwaysApply: true", ALWAYS),
        (".cursorrules", None, ALWAYS),
        (
            f"web/{CURSOR}",
            "globs: *.ts, src/**, web/lib/**",
            {"globs": ["web/**/*.ts", "web/src/**", "web/lib/**"]},
        ),
        (f"web/{CURSOR}", "alwaysApply: true", {"globs": ["web/**"]}),
        (COPILOT, "applyTo: '**/*.{c,h}, Makefile'", {"globs": ["**/*.{c,h}", "Makefile"]}),
        (COPILOT, "applyTo:\n  - '*.c'\n  - '*.h'", {"globs": ["*.c", "*.h"]}),
        (COPILOT, "applyTo: src/*.c, /lib/**", {"globs": ["**/src/*.c", "/lib/**"]}),
        (CONTINUE, "globs: ['!**/*.test.ts', '**/*.ts']", {"globs": ["**/*.ts", "!**/*.test.ts"]}),
        (RULESYNC, "root: true\nglobs: ['**/*']", ALWAYS),
        (RULESYNC, "root: false\ntargets: ['*']\nglobs: ['db/**']", {"globs": ["db/**"]}),
        (COPILOT, "applyTo: '**'", {"globs": ["**"]}),
        (HOOKIFY, "event: all\npattern: TODO\naction: block", {"content": ["TODO"]}),
        (COPILOT, None, {}),
        (".clinerules", None, ALWAYS),
        (".cline/rules/style.txt", None, ALWAYS),
        (CLINE, "paths:\n  - src/**\n  - '*.md'", {"globs": ["src/**", "/*.md"]}),
        (CONTINUE, "name: Style\ndescription: Billing", ALWAYS),
        (CONTINUE, "globs: '**/*.c'\nalwaysApply: true", ALWAYS),
        (CONTINUE, "globs: '**/*.ts?(x)'", {"globs": ["**/*.ts{,x}"]}),
        (CONTINUE, "description: Billing\nalwaysApply: false", {"meaning": ["Billing"]}),
        (CONTINUE, "globs: src/**\nregex: Sum", {"globs": ["src/**"], "content": ["(?-i:Sum)"]}),
        (".openhands/microagents/repo.md", None, ALWAYS),
        (OPENHANDS, "triggers:\n- git\n- c++\n- /fix", {"pattern": ["\\bgit\\b|\\bc\\+\\+|/fix\\b"]}),
        (".agents/skills/style/SKILL.md", "triggers: [git]\npaths: '*.c'", {"globs": ["*.c"]}),
        (".openhands/skills/style/SKILL.md", "description: Billing", {"meaning": ["Billing"]}),
        (".github/copilot-instructions.md", None, ALWAYS),
        (KIRO, None, ALWAYS),
        (KIRO, 'inclusion: fileMatch\nfileMatchPattern: ["*.c", "*.h"]', {"globs": ["*.c", "*.h"]}),
        (KIRO, "inclusion: auto\nname: b\ndescription: Billing", {"meaning": ["Billing"]}),
        (KIRO, "inclusion: manual\ndescription: Billing", {}),
        (WINDSURF, "trigger: always_on", ALWAYS),
        (WINDSURF, "trigger: glob\nglobs: *.c,*.h", {"globs": ["*.c", "*.h"]}),
        (".devin/rules/style.md", "trigger: model_decision\ndescription: Billing", {"meaning": ["Billing"]}),
        (HOOKIFY, "event: bash\npattern: rm\\s+-rf", {"commands": [".*rm\\s+-rf"]}),
        (HOOKIFY, "event: bash\npattern: ^sudo ", {"commands": ["^sudo"]}),
        (HOOKIFY, "event: bash\npattern: .*", {"tool_name": ["^Bash$"]}),
        (HOOKIFY, "event: file\npattern: [ab]", {"content": ["[ab]"]}),
        (HOOKIFY, "event: prompt\npattern: deploy", {"pattern": ["deploy"]}),
        (
            HOOKIFY,
            "event: file\nconditions:\n  - field: file_path\n    operator: ends_with\n    pattern: .env\n"
            "  - field: new_text, operator: regex_match, pattern: KEY{1,2}: x\naction: warn",
            {"files": ["(?-i:\\.env)$"], "content": ["KEY{1,2}: x"]},
        ),
    ],
)
def test_each_kind_of_rule_keeps_its_meaning(author, name, frontmatter, triggers):
    assert imported(author, name, frontmatter)[1].written_triggers() == triggers


def test_a_stop_rule_that_asks_for_a_command_imports(author):
    condition = "- field: transcript\n  operator: not_contains\n  pattern: npm test|pytest"
    _, way = imported(author, HOOKIFY, f"event: stop\nconditions:\n{condition}")
    assert (way.delivery.at, way.written_triggers()) == ("stop", {"globs": ["**"]})
    assert way.gates.unless.written_triggers() == {"commands": ["npm test", "pytest"]}


def test_a_vocabulary_comes_from_the_rule_itself(author):
    _, way = imported(author, CURSOR, "description: Rules for the billing service")
    assert way.triggers.vocabulary.split()[:3] == ["billing", "service", "invoices"]


@pytest.mark.parametrize(
    ("name", "frontmatter", "status", "says"),
    [
        (COPILOT, "applyTo: '*.c'\nexcludeAgent: code-review", "created", "dropped keys: excludeagent"),
        (CURSOR, "globs: *.c, ^src/.*$", "created", "is a regex"),
        (CURSOR, "globs: *.c\nstray words", "created", "line 3 is dropped"),
        (CURSOR, "alwaysApply: maybe", "failed", "line 2: alwaysApply"),
        (COPILOT, "applyTo: '*.c'\nexcludeAgent: coding-agent", "skipped", "excludeAgent"),
        (CONTINUE, "invokable: true", "skipped", "invokable"),
        (CLINE, "paths: []", "skipped", "turns it off"),
        (CONTINUE, "globs: src/**\nregex: a(?!b)", "skipped", "regex: dropped"),
        (".continue/rules/style.yaml", None, "skipped", "only markdown"),
        (OPENHANDS, "inputs:\n- name: a", "skipped", "asks for inputs"),
        (KIRO, "inclusion: sometimes", "failed", "line 2: inclusion"),
        (HOOKIFY, "event: stop\npattern: .*\naction: block", "created", "sent back once"),
        (HOOKIFY, "event: stop\nconditions:\n- field: reason\n  pattern: x", "skipped", "no equivalent"),
        (HOOKIFY, "enabled: false\nevent: bash\npattern: rm", "skipped", "enabled: false"),
        (HOOKIFY, "event: bash\npattern: (a|rm(?! -i))", "skipped", "look-around"),
        (HOOKIFY, "event: bash\npattern: rm\naction: block", "created", "put to you"),
    ],
)
def test_what_has_no_equivalent_is_said(author, name, frontmatter, status, says):
    outcome, _ = imported(author, name, frontmatter)
    assert outcome["status"] == status and says in " ".join(outcome["notes"])
    code, text = author.run("import")
    assert says in text and code == (status == "failed")


def test_a_file_saved_on_windows_gives_the_same_way(author):
    author.write(CURSOR, b"\xef\xbb\xbf\r\n--- \r\nGlobs: *.c \r\n---\r\nCaf\xc3\xa9\r\n")
    author.write(".cursor/rules/old.mdc", b"---\nglobs: *.c\n---\nCaf\xe9")
    old, _ = author.json("import")["rules"]
    way = layers.load(Project(author.project)).live["cursor/style"]
    assert (way.triggers.globs.sources, way.body) == (("*.c",), "Café")
    assert old["status"] == "failed" and "line 4 is not UTF-8" in old["notes"][0]


def test_a_dry_run_says_the_same_and_writes_nothing(author):
    for name in ("a b", "a-b"):
        author.write(f".cursor/rules/{name}.mdc", f"---\nglobs: *.c\n---\n{name}")
    planned = author.json("import", "--dry-run")["rules"]
    assert not (author.project / ".claude").exists()
    assert [rule["id"] for rule in planned] == ["cursor/a-b", "cursor/a-b-2"]
    assert author.json("import")["rules"] == planned


def test_a_second_run_changes_nothing_even_after_edits(author):
    mine = author.write(".claude/ways/cursor/style.md", "---\npattern: a1\n---\nMine")
    _, way = imported(author, CURSOR, "globs: *.c")
    assert way.id == "cursor/style-2" and mine.read_text().endswith("Mine")
    before = author.snapshot()
    assert [rule["status"] for rule in author.json("import")["rules"]] == ["unchanged"]
    assert author.snapshot() == before
    moved = way.path.rename(author.project / ".claude/ways/moved.md")
    moved.write_text(moved.read_text() + "Edited")
    before = author.snapshot()
    assert [(r["status"], r["id"]) for r in author.json("import", CURSOR)["rules"]] == [("kept", "moved")]
    assert author.snapshot() == before


def test_claude_rules_are_left_to_claude_code(author):
    author.write(".claude/rules/db.md", "---\npaths:\n  - db/**\n---\nText")
    assert [author.json("import", *paths)["rules"] for paths in ([], ["."], [".claude"])] == [[], [], []]
    (rule,) = author.json("import", ".claude/rules")["rules"]
    assert rule["status"] == "skipped" and "loads .claude/rules itself" in rule["notes"][0]


@pytest.mark.parametrize("original", [".claude/rules/db.md", "CLAUDE.md", "AGENTS.md", RULESYNC])
def test_a_copy_of_text_that_arrives_anyway_is_skipped(author, original):
    author.write(original, f"---\npaths: db/**\n---\n{BODY}")
    author.write(COPILOT, f"---\napplyTo: db/**\n---\n<!-- generated -->\n{BODY}")
    author.write(CURSOR, "---\nglobs: db/**\n---\n# Invoices\n\nNumber them without gaps.")
    rules = {rule["tool"]: rule for rule in author.json("import")["rules"]}
    assert rules["copilot"]["status"] == "skipped" and original in rules["copilot"]["notes"][0]
    assert rules["cursor"]["status"] == "created"


def test_a_named_collection_is_known_by_names_and_keys(author):
    author.write("~/rules/deep/a.mdc", "---\nglobs: *.c\n---\nText")
    author.write("~/rules/b.md", "---\ninclusion: always\n---\nText")
    readme = author.write("~/rules/README.md", "About")
    rules = author.json("import", readme.parent)["rules"]
    assert [rule["id"] for rule in rules] == ["kiro/b", "cursor/a"]
    assert not any(str(author.home).encode() in text for text in author.snapshot().values())
    assert author.run("import", readme)[0] == 1
    with pytest.raises(WaysError, match="no such file"):
        author.run("import", "absent")


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (CURSOR, "~/private/rules/style.mdc"),
        (".cursor/rules", "~/private/rules"),
        (".cursor", "~/private"),
        (CURSOR, ".env"),
    ],
)
def test_a_link_does_not_bring_in_a_private_file(author, link, target):
    author.write("~/private/rules/style.mdc", "secret")
    author.write(".env", "secret")
    (author.project / link).parent.mkdir(parents=True, exist_ok=True)
    (author.project / link).symlink_to(author.home / target[2:] if "~" in target else author.project / target)
    for paths in ([], [CURSOR], [".cursor"]):
        code, text = author.run("import", *paths)
        assert code == 1 and "not copied" in text
    assert not (author.project / ".claude").exists()


def test_a_link_out_of_a_collection_is_not_read_to_find_its_format(author):
    private = author.write("~/private/notes.md", "---\napplyTo: '*.c'\n---\nsecret")
    author.write("rules/style.mdc", "---\nglobs: '*.c'\n---\nText")
    (author.project / "rules/notes.md").symlink_to(private)
    assert [rule["id"] for rule in author.json("import", "rules")["rules"]] == ["cursor/style"]


def test_one_file_linked_for_two_tools_is_one_way(author):
    real = author.write(CURSOR, "---\nglobs: *.c\n---\nText")
    (author.project / WINDSURF).parent.mkdir(parents=True)
    (author.project / WINDSURF).symlink_to(real)
    (real.parent / "loop").symlink_to(real.parent)
    author.write(f"node_modules/pkg/{CURSOR}", "---\nglobs: *.c\n---\nText")
    assert [rule["id"] for rule in author.json("import")["rules"]] == ["cursor/style"]


def test_the_hook_fires_imported_rules_when_their_tool_would(author, box):
    author.write(CURSOR, "---\nglobs: src/**/*.{ts,tsx}\n---\nText")
    author.write(KIRO, "Text")
    author.write(HOOKIFY, "---\nevent: bash\npattern: drop table|truncate\naction: block\n---\nText")
    author.run("import")
    assert box.start().ids == ["kiro/style"]
    assert box.read("src/a.js").ids == box.bash("psql -c 'select 1'").ids == []
    assert box.read("src/ui/a.tsx").ids == ["cursor/style"]
    assert "hookify/style" in box.bash("psql -c 'DROP TABLE a'").refusal


def test_what_only_lies_beside_rules_is_passed_over(author):
    for name in (".clinerules/workflows/a.md", ".agents/skills/a/SKILL.md", ".agents/skills/a/more/b.md"):
        author.write(name, "Text")
    assert author.json("import")["rules"] == []


def test_skill_rules_point_to_their_skills(author, box):
    files = {"pathPatterns": ["db/**"], "pathExclusions": ["**/*.test.ts"], "contentPatterns": ["prisma\\."]}
    skills = {
        "ui": {"promptTriggers": {"keywords": ["UI"], "intentPatterns": ["(add|make).*?modal", "a(?=b)"]}},
        "db": {"enforcement": "block", "fileTriggers": files, "skipConditions": {"fileMarkers": ["@skip"]}},
        "broken": {"promptTriggers": {"keywords": 3}},
    }
    author.write("db/a.ts", "")
    author.write(".claude/skills/skill-rules.json", json.dumps({"skills": skills}))
    ui, db, broken = author.json("import")["rules"]
    assert (ui["status"], db["status"], broken["status"]) == ("created", "created", "failed")
    assert "intentPatterns: dropped" in ui["notes"][0] and author.findings() == []
    assert box.prompt("build it").ids == []
    assert "`ui` skill" in box.prompt("add a modal").context
    for path, text in (("db/a.test.ts", "prisma.x"), ("db/a.ts", "x"), ("db/a.ts", "prisma.x // @skip")):
        assert box.edit(path, text).ids == []
    assert "`db` skill" in box.edit("db/a.ts", "prisma.x").refusal


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        (CURSOR, "See @{}."),
        (CURSOR, "[it](mdc:{})"),
        (KIRO, "#[[file:{}]]"),
        (COPILOT, "#file:{}"),
        (COPILOT, "[it](../../{})"),
    ],
)
def test_references_are_included_unless_they_are_private(author, box, name, reference):
    box.git("init")
    author.write(".gitignore", "local/\n")
    targets = ("docs/sums.md", "local/keys.md", "../home/keys.md", ".git/keys.md", "docs/huge.md")
    for target in (*targets, "docs/quoted.md"):
        author.write(target, "Text " * (3000 if "huge" in target else 1))
    (author.project / "link.md").symlink_to("local/keys.md")
    lines = [reference.format(target) for target in (*targets, "link.md", "gone.md")]
    author.write(name, "\n".join([*lines, f"`{reference.format('docs/quoted.md')}` me@docs/quoted.md"]))
    (rule,) = author.json("import", name)["rules"]
    assert layers.load(Project(author.project)).live[rule["id"]].include == ("docs/sums.md",)
    assert sum("is not included" in note for note in rule["notes"]) == 6


def test_personal_finds_the_users_own_rules(author, box):
    author.write(CURSOR, "---\nalwaysApply: true\n---\nThe project's")
    author.write("~/Documents/Cline/Rules/tone.md", "Text")
    author.write("~/.kiro/steering/sums.md", "#[[file:more/sums.markdown]] #[[file:../shared.md]]")
    author.write("~/.kiro/shared.md", "Text")
    author.write("~/.copilot/instructions/c.instructions.md", "---\napplyTo: '**/*.c'\n---\n[a](more.md)")
    author.write("~/.copilot/instructions/more.md", "Free what you take.")
    rules = author.json("import", "--personal")["rules"]
    assert sorted(rule["id"] for rule in rules) == ["cline/tone", "copilot/c", "kiro/sums"]
    assert not (author.project / ".claude").exists()
    live = layers.load(Project(author.project)).live
    assert live["copilot/c"].include == ("~/.copilot/instructions/more.md",)
    assert live["kiro/sums"].include == ()
    assert "Free what you take." in box.read("src/a.c").context
    assert {rule["status"] for rule in author.json("import", "--personal")["rules"]} == {"unchanged"}


def test_an_import_run_in_the_home_folder_includes_no_secret(box):
    box.write(box.home / "keys.txt", "secret")
    box.write(box.home / ".kiro/steering/more/sums.md", "---\ninclusion: manual\n---\nText")
    box.write(box.home / KIRO, "#[[file:keys.txt]] #[[file:../../keys.txt]] #[[file:more/sums.md]]")
    box.ways("author", "import", "--personal", cwd=box.home)
    way = layers.load(Project(box.project)).live["kiro/style"]
    assert way.include == ("~/.kiro/steering/more/sums.md",) and "secret" not in way.body


def test_the_summary_says_when_nothing_was_written(author):
    author.write(".cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\nNo any.\n")
    assert "would create 1. Nothing was written." in author.run("import", "--dry-run")[1]
    assert "created 1. `ways author lint`" in author.run("import")[1]
    assert "unchanged 1. Nothing was written." in author.run("import")[1]
