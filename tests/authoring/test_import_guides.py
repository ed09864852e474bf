"""AGENTS.md and CLAUDE.md files."""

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
def test_a_named_section_is_matched_by_meaning_and_not_by_what_it_mentions(repo, saved):
    guide = repo.write("CLAUDE.md", saved)
    before = guide.read_bytes()
    rules = repo.json("import", "CLAUDE.md#Schema", "CLAUDE.md#Testing (api/)")["rules"]
    assert [(rule["status"], list(rule["triggers"])) for rule in rules] == [("created", ["meaning"])] * 2
    assert live(repo)["sections/schema"].body == SCHEMA
    assert guide.read_bytes() == before and repo.findings() == []


def test_a_section_that_names_no_command_comes_for_its_subject(repo, box):
    repo.write(
        "CLAUDE.md", "## Commit messages\n\nWrite the subject in the imperative, and say why in the body."
    )
    code, said = repo.run("import", "CLAUDE.md#Commit messages")
    assert code == 0 and "delete" not in said.lower() and "remove" not in said.lower()
    assert box.prompt("what is the capital of Peru").ids == []
    assert box.prompt("write the commit message, subject and body").ids == ["sections/commit-messages"]


def test_no_section_is_imported_unless_it_is_named(repo):
    repo.write("CLAUDE.md", GUIDE)
    assert repo.json("import")["rules"] == []
    (rule,) = repo.json("import", "CLAUDE.md")["rules"]
    assert rule["status"] == "skipped" and "CLAUDE.md#Heading" in rule["notes"][0]


def test_importing_a_section_twice_changes_nothing(repo):
    repo.write("AGENTS.md", GUIDE)
    (repo.project / "CLAUDE.md").symlink_to("AGENTS.md")
    rules = repo.json("import", "CLAUDE.md#Schema", "AGENTS.md#schema")["rules"]
    assert [rule["status"] for rule in rules] == ["created"]
    before = repo.snapshot()
    assert [rule["status"] for rule in repo.json("import", "AGENTS.md#Schema")["rules"]] == ["unchanged"]
    assert repo.snapshot() == before


@pytest.mark.parametrize(("claude", "is_loaded"), [("@AGENTS.md", True), ("Read `@AGENTS.md`", False)])
def test_a_section_that_claude_does_not_load_is_included(repo, claude, is_loaded):
    repo.write("AGENTS.md", GUIDE)
    repo.write("CLAUDE.md", claude)
    repo.run("import", "AGENTS.md#Schema")
    assert live(repo)["sections/schema"].include == (() if is_loaded else ("AGENTS.md#Schema",))
    assert repo.findings() == []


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
