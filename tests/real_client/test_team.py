"""A team's check from its pack's CI to a teammate's `ways stats`, under the real client."""

import json
import subprocess

from tests.box import GITCONFIG, WAYS
from tests.real_client.harness import bash

COMMIT = "git add -A && git commit -m Change"
WAY = "---\ncommands: git commit\n---\nA change of the schema needs a migration.\n"
CHECK = 'if grep -qx schema.sql <<< "$WAYS_COMMIT_FILES"; then echo "No migration, says {}."; fi\n'
CASES = [
    {"setup": "touch schema.sql", "command": COMMIT, "finding": "No migration"},
    {"setup": "touch other.txt", "command": COMMIT, "finding": False},
]


def test_a_check_is_tested_shared_and_still_holds_on_both_branches(client):
    pack = client.root / "pack"

    def run(folder, *words):
        done = subprocess.run(words, cwd=folder, env=client.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(folder):
        run(folder, "bash", "-c", COMMIT)

    def release(version):
        client.write("pack/ways/schema/precheck.sh", CHECK.format(version))
        run(pack, WAYS, "author", "lint")
        assert "2 script cases: 0 failed" in run(pack, WAYS, "author", "test", "--scripts")
        commit(pack)

    client.config("bundled: false\n")
    client.settings(permissions={"allow": ["Bash"]})
    client.write("home/.gitconfig", GITCONFIG)
    client.write("pack/ways/schema/schema.md", WAY)
    client.write("pack/ways/schema/schema.golden.jsonl", "\n".join(map(json.dumps, CASES)))
    for folder in (pack, client.project):
        run(folder, "git", "init", "-b", "main")

    release("one")
    client.ways("pack", "add", pack)
    client.ways("trust")
    commit(client.project)
    release("two")
    run(client.project, "git", "switch", "-c", "next")
    client.ways("pack", "update")
    assert "+" + CHECK.format("two").strip() in client.ways("trust")
    commit(client.project)

    client.write("project/schema.sql", "create table t ();\n")
    for branch, version in (("main", "one"), ("next", "two")):
        run(client.project, "git", "switch", branch)
        session = client.run("go", [bash(COMMIT), bash("ls"), "done"])
        assert session.first_seen(f"No migration, says {version}.") == 1
    assert "schema.sql" not in run(client.project, "git", "log", "--all", "--name-only")

    stats = json.loads(client.ways("stats", "--json"))
    assert stats["holds"]["schema"] == {"held": 2, "retried": 0, "changed": 0, "asked": 0, "dropped": 2}
    assert stats["scripts"]["schema"]["precheck"]["untrusted"] == 0
