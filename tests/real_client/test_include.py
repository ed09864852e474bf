"""Included text reaches the model once, whether from us or from the client."""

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
