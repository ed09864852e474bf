import json

import pytest

from ways.cli import dispatch


class Author:
    """Someone typing `ways author ...` in a box, without the cost of a process for each command."""

    def __init__(self, box, capsys):
        self.box, self.capsys = box, capsys
        self.project, self.home = box.project, box.home

    def write(self, name, content):
        return self.box.write(self.home / name[2:] if name.startswith("~/") else name, content)

    def way(self, frontmatter, script=None, name="demo", body=None):
        return self.box.way(name, frontmatter, body, "project", script)

    def run(self, *words):
        code = dispatch.run(["author", *map(str, words)])
        return code, self.capsys.readouterr().out

    def json(self, *words):
        return json.loads(self.run(*words, "--json")[1])

    def findings(self, *paths):
        return [(f["severity"], f["line"], f["message"]) for f in self.json("lint", *paths)["findings"]]

    def snapshot(self):
        paths = [path for path in self.box.root.rglob("*") if "git-views" not in path.parts]
        return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def author(box, capsys):
    (box.project / ".git").mkdir()
    return Author(box, capsys)
