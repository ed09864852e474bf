import pytest

from tests.matching.catalogs import catalog_of, event_of
from ways.matching import triggers


def fires(frontmatter, kind="pre", project="/project", **fields):
    catalog = catalog_of(x=frontmatter)
    assert not catalog.problems
    return bool(triggers.find(event_of(kind, project, **fields), catalog, ("agent",)).matches)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("about ZORK", True),
        ("see\n```\nzork\n```\n", False),
        ("see ```zork``` there", False),
        ("~~~py\nzork\n~~~", False),
        ("````\n```\nzork\n```\n````", False),
        ("```\nx\n```\nzork\n```\ny\n```", True),
        ("```\nzork, never closed", True),
        ("https://example.com/zork", False),
        ("https://example.com zork", True),
    ],
)
def test_pasted_code_and_urls_are_not_matched_unless_strict(prompt, expected):
    assert fires("pattern: zork", "prompt", prompt=prompt) is expected
    assert fires("pattern: zork\npattern_strict: true", "prompt", prompt=prompt)


@pytest.mark.parametrize(
    ("frontmatter", "path", "on_write", "on_read"),
    [
        ("files: ^src/", "/project/src/a.py", True, False),
        ("files: ^/project/src/", "/project/src/a.py", True, False),
        ("files: ^src/", "/project/lib/src/a.py", False, False),
        ("reads: \\.env$", "/project/.env", False, True),
        ("globs: *.py", "/project/a/b.py", True, True),
        ("globs: *.py", "/project/a/b.pyc", False, False),
        ("paths: docs/, src/**/*.{ts,tsx}", "/project/src/a/b.tsx", True, True),
        ("globs: [*.js, *.ts]", "/project/a.ts", True, True),
        ("globs: src/*.py", "/project/lib/src/a.py", False, False),
        ("globs: ./src/*.py", "/project/src/a.py", True, True),
        ("globs:\n  - *.py\n  - '!tests/**'", "/project/tests/a.py", False, False),
        ("content: eval\\(", "/project/a.js", True, False),
        ("content: eval\\(\nglobs: '*.js'", "/project/a.js", True, False),
        ("content: eval\\(\nfiles: \\.py$", "/project/a.js", False, False),
        ("content: other\nfiles: \\.js$", "/project/a.js", False, False),
    ],
)
def test_file_triggers(frontmatter, path, on_write, on_read):
    assert fires(frontmatter, file=path, content="eval(x)") is on_write
    assert fires(frontmatter, file=path, reading=True) is on_read


def test_tool_triggers_fire_on_their_own_events():
    assert fires("tool_name: ^mcp__db__", tool="mcp__db__query")
    assert not fires("tool_name: ^mcp__db__", "post", tool="mcp__db__query")
    assert fires("tool_name: query\ntool_event: PostToolUse", "post", tool="mcp__db__query")
    assert not fires("tool_name: query\ntool_event: PostToolUse", tool="mcp__db__query")
    assert fires("urls: example\\.com", tool="WebFetch", url="https://example.com/a")
    assert not fires("commands: make", "post", tool="Bash", command="make")


@pytest.mark.parametrize(
    ("path", "expected"),
    [("a/b/c.tf", True), ("a/*/*.tf", True), ("**/*.tf", True), ("*.tf", False), ("b", False)],
)
def test_file_exists_takes_paths_and_globs(box, path, expected):
    box.write("a/b/c.tf", "")
    assert fires(f"trigger: file-exists\npath: {path}", "start", box.project) is expected
    assert fires(f"trigger: session-start\nwhen:\n  file_exists: {path}", "start", box.project) is expected


@pytest.mark.parametrize(
    ("branch", "expected"),
    [("release/1", True), ("release/*", True), ("^rel", True), ("main|release/.*", True), ("release", False)],
)
def test_when_branch(box, branch, expected):
    box.git("init", "-q", "-b", "release/1")
    assert fires(f"pattern: x\nwhen:\n  branch: {branch}", "prompt", box.project, prompt="x") is expected


def test_when_project_compares_real_paths(box):
    (box.home / "link").symlink_to(box.project)
    assert fires("pattern: x\nwhen:\n  project: ~/link/", "prompt", box.project, prompt="x")
    assert not fires("pattern: x\nwhen:\n  project: ~", "prompt", box.project, prompt="x")


def test_every_kind_of_payload_reaches_its_trigger(box):
    box.way("notebook", "files: \\.ipynb$\ncontent: secret")
    box.way("out", "output: EADDRINUSE")
    box.way("err", "output: no such table")
    box.way("web", "urls: docs")
    assert box.tool("NotebookEdit", {"notebook_path": "n.ipynb", "new_source": "secret"}).ids == ["notebook"]
    assert box.bash("x", event="PostToolUse", tool_response={"stderr": "EADDRINUSE"}).ids == ["out"]
    assert box.bash("x", event="PostToolUseFailure", error="no such table: a").ids == ["err"]
    assert box.tool("WebFetch", {"url": "https://docs.example.com"}).ids == ["web"]


def test_a_regex_that_would_hang_other_engines_does_not(box):
    box.way("x", "pattern: (a+)+$", layer="project")
    box.way("y", "pattern: zork")
    assert box.prompt("a" * (1 << 20) + "! zork").ids == ["y"]
