"""The audit's verdict on a path, held against what the client does with a write to it."""

import pytest

from tests.real_client.harness import tool
from ways.hosts import permissions
from ways.hosts import rules as claude_rules
from ways.hosts.claude import settings

PATHS = ["docs/a", "x/docs/a", "secrets/a", "x/secrets/a", "a/b/c", "x/a/b/c", "x/n.md", "x/k/a"]


@pytest.mark.parametrize(
    "rules",
    [
        {"allow": ["Write(docs/**)", "Edit"]},
        {"allow": ["Edit(docs/**)", "Edit(./*.md)"]},
        {"allow": ["Write"], "deny": ["Read(secrets/**)", "Read(a/b/**)", "Write(docs/**)", "Edit"]},
        {"allow": ["Write"], "ask": ["Read(secrets/**)", "Edit(./k/**)"]},
        {"allow": ["Write"], "deny": ["Read"]},
    ],
)
def test_a_write_is_granted_exactly_where_the_client_makes_it(client, rules):
    entries = claude_rules.entries([settings.read("user", client.settings(permissions=rules))])
    client.run("go", [tool("Write", file_path=str(client.project / path), content="x") for path in PATHS])

    def is_granted(path):
        entry = permissions.deciding(permissions.parse(f"Write({path})"), entries, client.project)
        return bool(entry) and entry.effect == "allow"

    assert list(filter(is_granted, PATHS)) == [path for path in PATHS if (client.project / path).exists()]
