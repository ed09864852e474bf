import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from ways.cli import dispatch


@dataclass
class Author:
    """Someone typing `ways author ...` in an empty repository, with a home of their own."""

    project: Path
    home: Path
    capsys: object

    def write(self, name, content):
        path = self.home / name[2:] if name.startswith("~/") else self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def way(self, frontmatter, script=None, name="demo", body="Guidance."):
        if script is not None:
            self.write(f".claude/ways/{name}/macro.sh", script)
        return self.write(f".claude/ways/{name}/{name}.md", f"---\n{frontmatter}\n---\n{body}\n")

    def run(self, *words):
        code = dispatch.run(["author", *map(str, words)])
        return code, self.capsys.readouterr().out

    def json(self, *words):
        return json.loads(self.run(*words, "--json")[1])

    def findings(self, *paths):
        return [(f["severity"], f["line"], f["message"]) for f in self.json("lint", *paths)["findings"]]

    def snapshot(self):
        return {path: path.read_bytes() for path in self.project.parent.rglob("*") if path.is_file()}


@pytest.fixture
def author(tmp_path, monkeypatch, capsys):
    project, home = tmp_path.resolve() / "repo", tmp_path.resolve() / "person"
    (project / ".git").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.setenv("HOME", str(home))
    for name in ("CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    person = Author(project, home, capsys)
    person.write("~/.config/agent-ways/config.yaml", "bundled: false\n")
    return person
