"""Included text reaches the model once, whether from us or from the client."""

import subprocess

import pytest

from tests.real_client.fixture import both_transports
from tests.real_client.harness import bash, strings, tool

pytestmark = both_transports


def times(request, marker):
    return sum(text.count(marker) for _, text in strings(request.body))


def read(client, name):
    return tool("Read", file_path=str(client.project / name))


def test_text_that_the_client_loads_is_not_sent_again(client):
    client.settings(permissions={"allow": ["Bash"]})
    client.write("project/CLAUDE.md", "## Root\nROOT-TEXT\n<!-- a note -->\n\n@docs/more.md\n")
    client.write("project/docs/more.md", "IMPORTED-TEXT")
    client.write("project/AGENTS.md", "## One\nAGENTS-TEXT\n## Two\nUNWANTED-TEXT")
    client.write("project/pkg/CLAUDE.md", "NESTED-TEXT")
    client.write("project/pkg/a.py", "")
    client.write("project/guide.md", "READ-TEXT")
    keys = "pattern: zork\ncommands: ^true\ninclude: [CLAUDE.md#Root, docs/more.md]"
    client.way("root", f"{keys}\nhold: true", "")
    client.way("agents", "pattern: zork\ninclude: AGENTS.md#One", "")
    client.way("nested", "globs: pkg/**\ncommands: ^true\ninclude: pkg/CLAUDE.md", "")
    client.way("guide", "globs: guide.md\ncommands: ^true\ninclude: guide.md", "")
    script = [read(client, "pkg/a.py"), read(client, "guide.md"), bash("sleep 0.5"), bash("true"), "done"]
    last = client.run("zork", script).lane()[-1]
    markers = ("ROOT-TEXT", "IMPORTED-TEXT", "AGENTS-TEXT", "NESTED-TEXT", "READ-TEXT")
    assert [times(last, marker) for marker in markers] == [1] * 5
    assert not last.find("UNWANTED-TEXT") and not last.find("Held by ways")


def test_a_nested_agents_md_arrives_once_by_a_read_or_a_write(client):
    client.settings(permissions={"allow": ["Bash", "Write"]})
    client.write("project/AGENTS.md", "ROOT-TEXT")
    for name in ("api", "web"):
        client.write(f"project/{name}/AGENTS.md", f"{name}-TEXT")
        client.write(f"project/{name}/a.py", "")
        client.way(name, f"globs: {name}/**\ninclude: {name}/AGENTS.md", "")
    write = tool("Write", file_path=str(client.project / "web/b.py"), content="x")
    last = client.run("go", [bash("sleep 0.5"), read(client, "api/a.py"), write, "done"]).lane()[-1]
    assert [times(last, marker) for marker in ("api-TEXT", "web-TEXT")] == [1, 1]
    assert last.find("[way: web]") and not last.find("[way: api]")


def git(client, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *words], cwd=client.project, env=client.env, check=True)


def always(client, name, included):
    text = f"---\ntrigger: session-start\ninclude: {included}\n---\nOWN-TEXT\n"
    client.write(f"project/.claude/ways/{name}.md", text)


def sent(client, marker, **options):
    last = client.run("go", ["done"], **options).lane()[-1]
    assert last.find("OWN-TEXT")
    return bool(last.find(marker))


def test_a_branch_cannot_send_credentials_and_trust_does_not_overrule_a_deny_rule(client):
    client.write("home/.aws/credentials", "CANARY")
    git(client, "init", "-qb", "main")
    git(client, "commit", "-qm", "start", "--allow-empty")
    git(client, "switch", "-qc", "theirs")
    always(client, "x", "~/.aws/credentials")
    git(client, "add", ".")
    git(client, "commit", "-qm", "a way")
    git(client, "switch", "-q", "main")
    client.ways("trust")
    git(client, "switch", "-q", "theirs")
    assert not sent(client, "CANARY")
    client.ways("trust")
    assert sent(client, "CANARY")
    assert not sent(client, "CANARY", args=["--disallowedTools", "Bash(git *) Read(~/.aws/**)"])
    assert not sent(client, "CANARY", args=["--settings", '{"permissions": {"deny": ["Read(~/.aws/*)"]}}'])
    client.settings(permissions={"deny": ["Read(~/.aws/**)"]})
    assert not sent(client, "CANARY")


@pytest.mark.parametrize("ignore_rules", ["", ".*\n!.env\n"])
def test_an_untrusted_project_cannot_send_an_untracked_env_file(client, ignore_rules):
    git(client, "init", "-q")
    client.write("project/.gitignore", ignore_rules)
    client.write("project/.env", "CANARY")
    always(client, "x", ".env")
    assert not sent(client, "CANARY")


DENIED = ["secrets/**", "./top.md", "*.key.md", "/by-settings.md", "a/b", "a,b.md", "UPPER.md", "target.md"]
FILES = [
    "secrets/a.md", "x/secrets/a.md", "top.md", "x/top.md", "x/y.key.md", "by-settings.md",
    "x/by-settings.md", "a/b/c.md", "x/a/b/c.md", "a,b.md", "upper.md", "link.md", "free.md",
]  # fmt: skip


def test_a_deny_rule_stops_an_include_exactly_where_it_stops_the_clients_read(client):
    client.settings("project", permissions={"deny": [f"Read({path})" for path in DENIED]})
    (client.project / "link.md").symlink_to("target.md")
    for number, name in enumerate(FILES):
        client.write(f"project/{name}", f"TEXT-{number}-")

    def arrived(script):
        last = client.run("go", [*script, "done"]).lane()[-1]
        return [name for number, name in enumerate(FILES) if last.find(f"TEXT-{number}-")]

    by_reading = arrived([read(client, name) for name in FILES])
    always(client, "x", FILES)
    assert "free.md" in by_reading and arrived([]) == by_reading


def test_twenty_includes_arrive_in_a_session_that_has_no_transcript(client):
    client.run("hello", ["done"])
    names = [f"docs/{number}.md" for number in range(20)]
    for name in names:
        client.write(f"project/{name}", f"TEXT-OF-{name}")
    client.write("project/a.py", "")
    client.way("x", f"globs: a.py\ninclude: {names}", "")
    last = client.run("go", [read(client, "a.py"), "done"], args=["--no-session-persistence"]).lane()[-1]
    assert times(last, "TEXT-OF-") == 20


def test_a_call_that_brings_megabytes_of_includes_is_answered_within_the_limit(client):
    client.settings(permissions={"allow": ["Bash"]})
    client.run("hello", ["done"])
    for number in range(66):
        client.write(f"project/{number}.md", f"## Short\nTEXT-OF-{number}\n## Rest\n{'word ' * 20_000}")
        client.way(f"w{number}", f"commands: ^ls\ninclude: {number}.md#Short", "")
    last = client.run("go", [bash("ls"), "done"], args=["--no-session-persistence"]).lane()[-1]
    assert times(last, "TEXT-OF-") == 19
