"""A scratch project in which a bundled macro runs as it does under the hook, but with a bare PATH."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from tests.box import GITCONFIG
from ways import shell
from ways.base import launcher, process
from ways.base.layer import Layer
from ways.catalog import discovery
from ways.scripts import environment

ROOT = Path(__file__).parents[2] / "hooks" / "ways"
WAYS = {id: way for id, way in discovery.scan(Layer("bundled", ROOT)).ways.items() if id[0] != "_"}
WITH_MACRO = sorted(id for id, way in WAYS.items() if way.scripts.macro)

# Only these are ever the real thing. Whatever can reach a host is a stand-in or absent.
TEXT_TOOLS = ("git", "awk", "grep", "sort", "tr", "tail")
HANG = f"exec {shutil.which('sleep')} 60"
TOKEN = "ghp_" + "a1B2" * 9


def way_id(name: str) -> str:
    """The id that ends with `name`."""
    (found,) = (id for id in WAYS if f"/{id}".endswith(f"/{name}"))
    return found


class Workbench:
    def __init__(self, folder: Path) -> None:
        self.outside = folder
        self.home, self.project, self.stand_ins = (folder / name for name in ("home", "my project", "bin"))
        for path in (self.home, self.project, self.stand_ins):
            path.mkdir()
        self.stand_in("ways").write_text(launcher.script())
        (self.home / ".gitconfig").write_text(GITCONFIG)

    def write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            path = self.project / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    def git(self, *args: str, check: bool = True) -> str:
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            ["git", *args], cwd=self.project, env=env, check=check, capture_output=True, text=True
        )
        return done.stdout.strip()

    def init(self) -> None:
        self.git("init", "-q", "-b", "main")

    def commit(self, message: str = "Start", files: Mapping[str, str] | None = None, by: str = "me") -> None:
        if not (self.project / ".git").exists():
            self.init()
        if files:
            self.write(files)
            self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, f"--author={by} <{by}@example.com>")

    def push(self, branch: str = "main") -> None:
        """Push to a bare repository beside the project."""
        if not (origin := self.outside / "origin.git").exists():
            self.git("init", "-q", "--bare", str(origin))
            self.git("remote", "add", "origin", str(origin))
        self.git("push", "-q", "-u", "origin", branch)

    def stand_in(self, program: str, script: str = "") -> Path:
        path = self.stand_ins / program
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def macro(self, name: str, root: Path = ROOT, **variables: str) -> str:
        """Its output, given only the programs under `requires:` and the variables that the hook passes."""
        way = WAYS[way_id(name)]
        script = root / way.id / "macro.sh"
        source = script.read_text()
        named = environment.names_in(source)
        rules = environment.inheritable(named, shell.words_in(source), way.scripts.env)
        passed = {*environment.inherited(rules, variables), *named.intersection(environment.COMPUTED)}
        env = {name: value for name, value in variables.items() if name in passed}
        env |= {"HOME": str(self.home), "PATH": f"{self.stand_ins}:{self._tools(way.id)}"}
        argv = [shutil.which("bash") or "bash", str(script)]
        result = process.run(argv, cwd=self.project, env=env, timeout=20)
        assert (result.code, result.stderr) == (0, "")
        assert len(result.stdout.splitlines()) <= 20
        return result.stdout

    def _tools(self, id: str) -> Path:
        folder = self.outside / "tools" / id
        if not folder.exists():
            folder.mkdir(parents=True)
            required = {re.split(r"[( :)]", entry)[1] for entry in WAYS[id].scripts.requires}
            for tool in TEXT_TOOLS:
                # Macros hide git's errors, so an undeclared call has to leave a trace of its own.
                if tool in required:
                    (folder / tool).symlink_to(shutil.which(tool) or tool)
                else:
                    (folder / tool).write_text(f'#!/bin/sh\necho {tool} >> "$HOME/undeclared"\n')
                    (folder / tool).chmod(0o755)
        return folder


def line_with(text: str, label: str) -> str:
    (line,) = (line for line in text.splitlines() if label in line)
    return line
