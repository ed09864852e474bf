"""A scratch user who runs `ways` and sends it hook events, as real processes."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ways.hosts.claude.setup import plugin
from ways.transport import starting

WAYS = str(Path(sys.executable).with_name("ways"))
# Git's own folder comes first, so that a stand-in for another system is what the tests meet.
_PATH = f"{os.path.dirname(shutil.which('git'))}:/usr/local/bin:/usr/bin:/bin"
# After a commit, a newer git goes on writing to the repository in the background.
GITCONFIG = "[user]\nname = me\nemail = me@example.com\n[maintenance]\nauto = false\n"
_calls = itertools.count(1)


@dataclass
class Answer:
    raw: dict

    def _specific(self, key, default=""):
        return self.raw.get("hookSpecificOutput", {}).get(key, default)

    @property
    def context(self):
        return self._specific("additionalContext")

    @property
    def refusal(self):
        return self._reason("deny")

    @property
    def question(self):
        return self._reason("ask")

    def _reason(self, decision):
        return (
            self._specific("permissionDecisionReason")
            if self._specific("permissionDecision") == decision
            else ""
        )

    @property
    def task(self):
        return self._specific("updatedInput", {}).get("prompt", "")

    @property
    def notice(self):
        return self.raw.get("systemMessage", "")

    @property
    def text(self):
        return "\n".join(filter(None, (self.refusal, self.context, self.task)))

    @property
    def ids(self):
        return [line[6:-1] for line in self.text.split("\n") if line.startswith("[way: ")]


class Box:
    def __init__(self):
        self.root = Path(tempfile.mkdtemp(prefix="ways", dir="/tmp")).resolve()  # short enough for a socket
        self.home, self.project, self.runtime = (self.root / name for name in ("home", "project", "run"))
        for folder in (self.home, self.project, self.runtime):
            folder.mkdir(mode=0o700)
        self.claude = self.home / ".claude"
        self.state = self.home / ".local/state/ways"
        self.roots = {
            "project": self.project / ".claude/ways",
            "personal": self.home / ".config/agent-ways/ways",
            "shipped": self.claude / "hooks/ways",
        }
        self.session = "s1"
        self.transcript = self.root / "transcripts/s1.jsonl"
        self.env = {
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.runtime),
            "PATH": f"{self.root / 'offline'}:{_PATH}",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        for program in ("aws", "gh", "kubectl", "ssh-add"):  # no macro may reach a real service
            self.write(self.root / "offline" / program, "#!/bin/sh\nexit 1\n").chmod(0o755)
        self._base_config = "bundled: false\ncore: false\n"
        self.config("")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for socket in self.root.glob("*/ways-*/*.sock"):
            starting.stop(str(socket))
        shutil.rmtree(self.root, ignore_errors=True)

    def use_bundled(self):
        self._base_config = ""
        self.config("")

    def config(self, text):
        return self.write(self.home / ".config/agent-ways/config.yaml", self._base_config + text)

    def write(self, path, content):
        """A relative path is under the project."""
        path = self.project / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def way(self, way_id, frontmatter, body=None, layer="personal", macro=None, postcheck=None):
        folder = self.roots[layer] / way_id
        for name, script in (("macro.sh", macro), ("postcheck.sh", postcheck)):
            if script is not None:
                self.write(folder / name, script).chmod(0o755)
        body = f"Body of {way_id}." if body is None else body
        return self.write(folder / f"{folder.name}.md", f"---\n{frontmatter}\n---\n{body}\n")

    def git(self, *args, cwd=None):
        options = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "maintenance.auto=false",
        ]
        return subprocess.run(
            ["git", *options, *args],
            cwd=cwd or self.project,
            env=self.env,
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    def ways(self, *args, env=None, cwd=None, stdin="", check=True):
        done = subprocess.run(
            [WAYS, *map(str, args)],
            cwd=cwd or self.project,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.ways(*args, "--json", **options).stdout)

    def payload(self, event, **fields):
        common = {
            "session_id": self.session,
            "transcript_path": str(self.transcript),
            "cwd": str(self.project),
        }
        return {**common, "hook_event_name": event, **fields}

    def spawn(self, payload, env=None, **options):
        """Start the handler as `ways install` writes it; `finish` gives its answer."""
        handler = plugin.handler("PreToolUse")
        with tempfile.TemporaryFile() as stdin:
            stdin.write(payload if isinstance(payload, bytes) else json.dumps(payload).encode())
            stdin.seek(0)
            merged = {"CLAUDE_PROJECT_DIR": str(self.project), **self.env, **(env or {})}
            return subprocess.Popen(
                [handler["command"], *handler["args"]],
                cwd=self.project if self.project.exists() else self.root,
                env={name: value for name, value in merged.items() if value is not None},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                **options,
            )

    def finish(self, process):
        out, err = process.communicate(timeout=60)
        assert (process.returncode, err) == (0, b"")
        answer = Answer(json.loads(out) if out else {})
        assert "internal error" not in answer.notice, (self.state / "errors.log").read_text()
        return answer

    def send(self, event, env=None, **fields):
        return self.finish(self.spawn(self.payload(event, **fields), env))

    def start(self, source="startup", **fields):
        return self.send("SessionStart", source=source, **fields)

    def prompt(self, text, **fields):
        return self.send("UserPromptSubmit", prompt=text, **fields)

    def tool(self, name, tool_input, event="PreToolUse", **fields):
        fields = {"tool_use_id": f"toolu_{os.getpid()}_{next(_calls)}", **fields}
        return self.send(event, tool_name=name, tool_input=tool_input, **fields)

    def bash(self, command, **fields):
        return self.tool("Bash", {"command": command}, **fields)

    def edit(self, path, text="x", **fields):
        return self.tool("Write", {"file_path": str(self.project / path), "content": text}, **fields)

    def read(self, path, **fields):
        return self.tool("Read", {"file_path": str(self.project / path)}, **fields)

    def model_turn(self, tokens, calls=(), transcript=None):
        """Append a response to the transcript, as the client would."""
        path = transcript or self.transcript
        path.parent.mkdir(parents=True, exist_ok=True)
        usage = {"input_tokens": 1, "cache_read_input_tokens": tokens - 1, "output_tokens": 7}
        message = {"id": f"msg_{next(_calls)}", "model": "claude-test", "usage": usage}
        with path.open("a") as file:
            for block in [{"type": "tool_use", "id": call} for call in calls] or [{"type": "text"}]:
                print(json.dumps({"type": "assistant", "message": message | {"content": [block]}}), file=file)

    def daemon_pid(self):
        return self.json("daemon", "status").get("pid")
