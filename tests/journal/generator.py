"""Repositories and commands from a seed, and what each command really destroys.

Each piece of work is made of marks that occur nowhere else. A piece is lost if, after the command has run,
none of its marks is in a file, an index, or a commit that a ref or a stash reaches. Nothing here uses `ways`.

    case = Case(seed, empty_folder, env)   # HOME in `env` is a scratch folder
    case.run()                             # case.command, in case.project
    case.lost()                            # the pieces that have gone
"""

import os
import random
import re
import subprocess
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from shlex import quote

from tests.journal.commands import COMMANDS

_MARK = re.compile(rb"mk[0-9a-f]{12}")
_STEMS = ("notes", "lru", "temp_sensor", "two words", "naïve", "it's", "a[1]", "日本語", "cache", "x;y")
_FOLDERS = ("drafts", "src/cache", "app/logs", "my docs", "tmp", "lib/build", "out")
_WORDS = ("return", "value", "if", "self", "name", "for", "item", "in", "total", "=", "(", ")", "+", "the")
_IGNORED = ".env\n/data/\n/dist/\nnode_modules/\n*.local\n/.trees/\n"
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Test"), ("EMAIL", "test@example.com"))
}


@dataclass(frozen=True)
class Piece:
    kind: str
    path: Path
    marks: frozenset[bytes]
    state: tuple[int, bytes]  # the file's mode and content
    is_in_git: bool  # it is not in that file, but in a commit, a stash or the index


class Case:
    def __init__(self, seed, folder, env, kind=None):
        self.folder, self.project = Path(folder), Path(folder, "project")
        self.env = {**env, **_IDENTITY, "GIT_EDITOR": "true"}
        self.pieces, self._random = [], random.Random(seed)
        self._at_home = Path(env["HOME"], f".config/editor{self._random.getrandbits(32)}")
        self.kind = kind or list(COMMANDS)[seed % len(COMMANDS)]
        template = COMMANDS[self.kind]
        self.project.mkdir(parents=True)
        names = self._history(template) | self._other_checkouts(template) | self._uncommitted()
        self.command = template.format_map({key: quote(str(name)) for key, name in names.items()})

    def run(self):
        return self._sh(self.command, check=False)

    def lost(self):
        found = self._marks_anywhere()
        return [piece for piece in self.pieces if not piece.marks & found]

    def is_back(self, piece):
        """Byte for byte: in its file, or if it was in git, there."""
        if _state(piece.path) == piece.state:
            return True
        return piece.is_in_git and any(piece.state[1] in blobs for blobs in self._in_git())

    # The repository.

    def _history(self, template):
        names = {"clean": self._name("src"), "edited": self._name("src"), "staged": self._name("lib")}
        for name in (*names.values(), "README.md"):
            self._write("committed", name, is_in_git=True)
        (self.project / ".gitignore").write_text(_IGNORED)
        (self.project / ".env.example").write_text("HOST=localhost\nKEY=\n")
        self._sh("git init -qb main && git add -A && git commit -qm Start")
        if "origin" in template or self._sometimes():
            self._sh("git init -qb main --bare ../remote && git remote add origin ../remote")
            self._write("a colleague's commit", "theirs.txt", is_in_git=True)
            self._sh(
                "git add -A && git commit -qm Theirs && git push -q origin main && git reset -q --hard @~"
            )
        if "topic" in template or self._sometimes():
            self._write("branch", self._name("feature"), is_in_git=True)
            self._sh("git switch -qc topic && git add -A && git commit -qm Topic && git switch -q main")
        self._write("unpushed commit", self._name("docs"), is_in_git=True)
        self._sh("git add -A && git commit -qm Local")
        if "stash" in template or self._sometimes():
            self._write("stash", self._random.choice(["README.md", "idea.txt"]), is_in_git=True)
            self._sh("git stash -qu")
        return names

    def _other_checkouts(self, template):
        names = {"nested": "tools/inner", "worktree": self._random.choice(["../tree", ".trees/one"])}
        if "{submodule}" in template:
            names["submodule"] = "modules/part"
            self._sh("git init -q ../part && git -C ../part commit -q --allow-empty -m Part")
            self._sh(f"git -c protocol.file.allow=always submodule -q add {self.folder}/part modules/part")
            self._sh("git commit -qm Part")
            self._write("in a submodule", self._name("modules/part"))
        if "{nested}" in template:
            self._write("in a nested repository", "tools/inner/main.c", is_in_git=True)
            self._sh("cd tools/inner && git init -q && git add -A && git commit -qm Inner")
            self._write("in a nested repository", "tools/inner/main.c")
        if "{worktree}" in template:
            self._sh(f"git worktree add -q --detach {names['worktree']}")
            self._write("in a worktree", f"{names['worktree']}/{self._random.choice(['.env', 'README.md'])}")
        return names

    def _uncommitted(self):
        edited, staged = (str(piece.path.relative_to(self.project)) for piece in self.pieces[1:3])
        self._write("edited", edited)
        is_edited_again = self._sometimes()
        self._write("staged", staged, is_in_git=is_edited_again)
        self._sh(f"git add -- {quote(f':(literal){staged}')}")
        if is_edited_again:
            self._write("edited", staged)
        folder = self._random.choice(_FOLDERS)
        names = {"folder": folder, "new": self._name(folder), "binary": f"{folder}/photo.png"}
        names |= {"ignored": self._name("data"), "outside": self._name("../outside"), "link": "latest"}
        self._write("untracked", names["new"])
        self._write("binary", names["binary"], style="binary")
        self._write("ignored", names["ignored"])
        self._write("ignored", ".env")
        self._write("outside", names["outside"])
        self._write("outside", self._at_home / "init.lua")
        self._write("link", names["link"], style="link")
        for output in ("dist/app.js", "node_modules/left/index.js", "src/__pycache__/a.pyc"):
            (self.project / output).parent.mkdir(parents=True)
            (self.project / output).write_text(f"generated {output}\n")
        return names | {"home": self._at_home}

    def _name(self, folder):
        stem, suffix = self._random.choice(_STEMS), self._random.choice(["py", "md", "tsx", "csv"])
        return f"{folder}/{stem}{len(self.pieces)}{self._random.randrange(1000)}.{suffix}"

    def _sometimes(self):
        return self._random.random() < 0.3

    def _write(self, kind, name, is_in_git=False, style="text"):
        """Adds to the file, if there is one."""
        chance, path = self._random, Path(os.path.normpath(self.project / name))
        marks = [b"mk%012x" % chance.getrandbits(48) for _ in range(chance.choice([1, 2, 5, 12, 40]))]
        path.parent.mkdir(parents=True, exist_ok=True)
        if style == "link":
            path.symlink_to(marks[0].decode())
        elif style == "binary":
            path.write_bytes(b"\0" + chance.randbytes(3000) + b"".join(marks))
        else:
            is_new, ending = not path.exists(), chance.choice([b"\n", b"\n", b"\r\n"])
            with path.open("ab") as file:
                for mark in marks:
                    words = " ".join(chance.choices(_WORDS, k=chance.randrange(1, 7)))
                    file.write(b"    %s %s%s" % (words.encode(), mark, ending))
            if is_new:
                path.chmod(chance.choice([0o644, 0o644, 0o755, 0o600]))
        self.pieces.append(Piece(kind, path, frozenset(marks), _state(path), is_in_git))

    def _sh(self, command, check=True, cwd=None):
        done = subprocess.run(
            ["bash", "-c", command], cwd=cwd or self.project, env=self.env, input=b"", capture_output=True
        )
        assert done.returncode == 0 or not check, (command, done.stderr)
        return done

    # The truth.

    def _marks_anywhere(self):
        texts = list(self._in_git())
        for top in (self.folder, self._at_home):
            for folder, inner, files in os.walk(top):
                inner[:] = [name for name in inner if name not in (".git", "remote")]
                texts += [_unpacked(_state(Path(folder, name))[1]) for name in files]
        return {mark for text in texts for mark in _MARK.findall(text)}

    def _in_git(self):
        """For each repository, all that its refs, stashes and index reach."""
        reached = (
            "git rev-list --objects --no-object-names --all --indexed-objects $(git stash list --format=%H)"
        )
        for place in (*(path.parent for path in self.folder.rglob(".git")), *self.folder.glob("remote")):
            yield self._sh(f"{reached} | git cat-file --batch", check=False, cwd=place).stdout


def _state(path):
    with suppress(OSError):
        return path.lstat().st_mode, os.fsencode(
            os.readlink(path)
        ) if path.is_symlink() else path.read_bytes()
    return 0, b""


def _unpacked(content):
    with suppress(zlib.error):
        return zlib.decompress(content, wbits=31)
    return content
