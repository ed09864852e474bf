"""AGENTS.md and CLAUDE.md files."""

import shlex

import pytest

from ways.base.project import Project
from ways.catalog import layers

GENERAL = "## Manners\n\n" + "Be brief, and make sure of `things`.\n" * 120
TESTING = "## Testing (api/)\n\nSeed first.\n\n```sh\ncd api && npm run test:unit -- <name>  # fast\nls\n```"
SCHEMA = "## Schema\n\nNever edit `db/migrations/`, `gone/x.py` or `dist/`; see `docs/db.md`."
GUIDE = f"# Shop\n\n{GENERAL}\n{TESTING}\n\n{SCHEMA}\n"


@pytest.fixture
def repo(author, box):
    box.git("init")
    author.write(".gitignore", "dist/\n")
    for name in ("db/migrations/1.sql", "docs/db.md", "dist/a.js", "scripts/seed.sh"):
        author.write(name, "Text")
    return author


def live(repo):
    return layers.load(Project(repo.project)).live


def test_a_nested_guide_is_included_for_its_folder(repo, box):
    for folder in ("apps/[web]", "node_modules/a", "dist", "other"):
        repo.write(f"{folder}/AGENTS.md", "Round totals once.")
    box.git("init", "other")
    assert [rule["id"] for rule in repo.json("import")["rules"]] == ["agents/apps/web"]
    assert live(repo)["agents/apps/web"].include == ("apps/[web]/AGENTS.md",)
    assert repo.findings() == []
    assert box.read("apps/w/a.ts").ids == box.bash("cd 'x/apps/[web]'; cd 'apps/[web]2'").ids == []
    for session, fire, subject in (
        ("a", box.read, "apps/[web]/src/a.ts"),
        ("b", box.bash, "cd 'apps/[web]' && npm test"),
        ("c", box.bash, f"make -C '{repo.project}/apps/[web]/src'"),
    ):
        box.session = session
        answer = fire(subject)
        assert answer.ids == ["agents/apps/web"] and "Round totals once." in answer.context


@pytest.mark.parametrize("saved", [GUIDE, "\ufeff" + GUIDE.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_sections_are_offered_and_not_written(repo, saved):
    repo.write("CLAUDE.md", saved)
    before = repo.snapshot()
    report = repo.json("import")
    assert [(rule["status"], rule["triggers"]) for rule in report["rules"]] == [
        ("offered", {"commands": ["^npm run test:unit( |$)"]}),
        ("offered", {"globs": ["db/migrations/**"]}),
    ]
    assert report["could_save"] == len(TESTING) + len(SCHEMA)
    assert repo.snapshot() == before


def test_following_the_report_saves_what_it_said(repo, box):
    guide = repo.write("CLAUDE.md", GUIDE)
    suggested = next(line for line in repo.run("import")[1].split("\n") if line.endswith("  one"))
    (rule,) = repo.json(*shlex.split(suggested)[2:-1])["rules"]
    assert guide.read_text() == GUIDE and repo.findings() == []
    first, last = rule["lines"]
    lines = GUIDE.split("\n")
    assert len("\n".join(lines[first - 1 : last])) == rule["saves"]
    guide.write_text("\n".join(lines[: first - 1] + lines[last:]))
    assert box.bash("npm run test:e2e").ids == []
    assert "Seed first." in box.bash("npm run test:unit").context
    assert repo.json("import")["could_save"] == len(SCHEMA)


def test_importing_sections_twice_changes_nothing(repo):
    repo.write("AGENTS.md", GUIDE)
    (repo.project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert [rule["status"] for rule in repo.json("import", "CLAUDE.md", "AGENTS.md")["rules"]] == [
        "created"
    ] * 2
    before = repo.snapshot()
    for paths in ([], ["AGENTS.md"]):
        assert [rule["status"] for rule in repo.json("import", *paths)["rules"]] == ["unchanged"] * 2
    assert repo.snapshot() == before


@pytest.mark.parametrize(("claude", "is_loaded"), [("@AGENTS.md", True), ("Read `@AGENTS.md`", False)])
def test_only_what_claude_loads_counts_as_saved(repo, claude, is_loaded):
    repo.write("AGENTS.md", GUIDE)
    repo.write("CLAUDE.md", claude)
    assert repo.json("import", "AGENTS.md#Schema")["could_save"] == len(SCHEMA) * is_loaded
    assert live(repo)["sections/schema"].include == (() if is_loaded else ("AGENTS.md#Schema",))
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("`uv run pytest -x` and `git status`", ["^pytest( |$)"]),
        ("`bash scripts/seed.sh` or `./scripts/gone.sh`", ["(\\./)?scripts/seed\\.sh( |$)"]),
        ("```console\n$ acme deploy now\nerror in x\n```", ["^acme deploy( |$)"]),
        ("```sh\nuv run gen\n```", ["^uv run gen( |$)"]),
        ("`npm run <script>`, `git`, `import x from y`\n```python\nmake = 1\n```", None),
    ],
)
def test_only_real_commands_become_triggers(repo, text, commands):
    repo.write("CLAUDE.md", f"## Work\n\n{text}\n")
    (rule,) = repo.json("import", "CLAUDE.md#Work")["rules"]
    assert rule["triggers"].get("commands") == commands
    assert rule["status"] == ("created" if commands else "skipped")


def test_a_guide_that_links_to_a_private_file_is_not_copied(repo):
    (repo.project / "CLAUDE.md").symlink_to(repo.write("~/notes.md", GUIDE))
    assert repo.json("import")["rules"] == []
    assert repo.run("import", "CLAUDE.md")[0] == 1


def test_a_personal_way_for_a_folder_stays_in_its_project(repo, box):
    repo.write("web/AGENTS.md", "Round totals once.")
    repo.run("import", "--personal", "web")
    assert not (repo.project / ".claude").exists()
    other = repo.write("~/other/.claude/x", "").parent.parent
    elsewhere = {"cwd": str(other), "env": {"CLAUDE_PROJECT_DIR": str(other)}}
    assert box.read(other / "web/a.ts", **elsewhere).ids == []
    box.session = "s2"
    assert "Round totals once." in box.read("web/a.ts").context
