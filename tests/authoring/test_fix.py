import pytest
import yaml


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_a_repair_changes_no_other_byte(author, ending):
    def saved(*keys):
        lines = [b"\xef\xbb\xbf", b"---", *keys, b"macro: append  ", b"---", b"patern: caf\xe9 \t", b"end"]
        return ending.join(lines)

    author.write("a.sql", "")
    path = author.way("", script="git status\n")
    path.write_bytes(saved(b"Patern:   'a1'  # why", b"file: *.sql"))
    path.chmod(0o640)
    assert len(author.json("lint", "--fix")["fixed"]) == 4
    assert path.read_bytes() == saved(
        b"pattern:   'a1'  # why", rb"files: '\.sql$'", b'requires: ["Bash(git status:*)"]'
    )
    assert path.stat().st_mode & 0o777 == 0o640
    again = author.json("lint", "--fix")
    assert again["fixed"] == []
    assert ["not UTF-8" in finding["message"] for finding in again["findings"]] == [True]


@pytest.mark.parametrize(
    "requires",
    [
        "requires: [Read]",
        "requires: ['Read', ]  # a [note]",
        "requires: Read",
        'requires: "Read"',
        "requires:\n- Read",
        "requires:  # note\n    - 'Read'\n    # more",
        'requires: [\n  "Read"\n]',
        "requires: []",
        "requires:",
    ],
)
def test_requires_is_extended_in_its_own_style(author, requires):
    path = author.way(f"pattern: a1\n{requires}\nmacro: append", script="gh pr list | jq .\n")
    assert author.json("lint", "--fix")["findings"] == []
    assert yaml.safe_load(path.read_text().split("---")[1])["macro"] == "append"
    needs = {need["requires"] for need in author.json("permissions")["requirements"]}
    assert needs == {"Bash(gh pr list:*)", "Bash(jq:*)", *(["Read"] if "Read" in requires else [])}


@pytest.mark.parametrize(
    "frontmatter",
    [
        "pattern: a1\npatern: b1",
        "keywords: a1\npatern: b1",
        "files: api/gen/*",
        "files: db/*.sql",
        "files: src/{a,b}.py",
        "reads: docs/*",
        "files: ['*.sql', '!old/**']",
        "files: ~/notes/**",
        "pattern: a1(?=b)",
        "commands: make\nold: true",
        "pattern: a1\nscopes: subagent",
        "pattern: a1\ncommand: make",
        "pattern: a1\nrequired: [Read]",
        "pattern: a1\ntriger: by hand",
        "pattern: a1\nmacro: append",
    ],
)
def test_what_is_not_certain_is_left_alone(author, frontmatter):
    author.way(frontmatter)
    before = author.snapshot()
    assert author.run("lint", "--fix")[0] == 1
    assert author.snapshot() == before


PATHS = """a.sql db/a.sql db/a.sqlite db/old/a.sql x/db/a.sql mydb/a.py a.ts src/a.tsx src/test/a.py
test_a.py src/test_a.py src/mytest_a.py src/project/a.py"""


@pytest.mark.parametrize(
    "globs",
    [
        "*.sql",
        '"*.{ts,tsx}"',
        "*.ts, *.sql",
        "db/**",
        "db/**/*.sql",
        "**/test_*.py",
        "**/project/**",
        "['*.ts', 'db/*.sql']",
        "\n  - '*.ts'\n  - db/*.sql  # why",
    ],
)
def test_a_repaired_glob_fires_on_the_edits_that_it_meant_and_on_no_read(box, globs):
    box.way("repaired", f"files: {globs}", layer="project")
    box.way("meant", f"globs: {globs}", layer="project")
    assert box.json("author", "lint", "--fix")["fixed"]
    edits = [sorted(box.edit(path, session_id=f"e{n}").ids) for n, path in enumerate(PATHS.split())]
    assert set(map(tuple, edits)) == {(), ("meant", "repaired")}
    assert not any("repaired" in box.read(path).ids for path in PATHS.split())


def test_a_glob_under_reads_stays_under_reads(author):
    path = author.way("reads: *.sql")
    author.run("lint", "--fix")
    assert "reads: '\\.sql$'" in path.read_text()


def test_the_advice_for_a_working_glob_keeps_its_key_and_says_what_globs_would_add(author):
    author.way("files: api/gen/*")
    assert "write '^api/gen/[^/]*$', or use globs: to fire on both reads and edits" in author.run("lint")[1]


def test_two_misspellings_do_not_become_one_key_twice(author):
    path = author.way("patern: a1\npattren: b1")
    author.run("lint", "--fix")
    assert path.read_text().count("pattern:") == 1


def test_nothing_is_written_without_the_flag_or_through_a_link_out(author):
    outside = author.write("~/private.md", "---\npatern: a1\n---\nx")
    author.way("patern: a1")
    before = author.snapshot()
    author.run("lint")
    assert author.snapshot() == before
    (author.project / ".claude/ways/link.md").symlink_to(outside)
    assert "leaves an untrusted project" in author.run("lint", "--fix")[1]
    author.run("lint", "--fix", ".claude/ways/link.md")
    assert outside.read_bytes() == before[outside]
