"""Drives the real Claude Code against a scripted Messages API.

The client gets a cleared environment, a scratch HOME and a dummy key, and runs only in a network
namespace that holds nothing but loopback. `scripts/test` makes that namespace when CLAUDE_BIN is set.

A script is a list of model turns. A turn is a string (text), a tool(...) block, a list of those
(parallel calls), or a function of the request body returning one.
"""

from __future__ import annotations

import itertools
import json
import os
import queue
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PYTHON = os.path.realpath(sys.executable)
USAGE = {"input_tokens": 100, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 3000}
_ids = itertools.count(1)

# A hook that records what it was given and answers as it was told to.
PROBE = """\
import json, os, sys, time
log, spec = sys.argv[1], json.load(open(sys.argv[2]))
payload = json.load(sys.stdin)
try:
    transcript = open(payload["transcript_path"]).read()
except OSError:
    transcript = None
row = dict(tag=spec["tag"], time=time.time(), payload=payload, env=dict(os.environ),
           cwd=os.getcwd(), ppid=os.getppid(), transcript=transcript)
with open(log, "ab", buffering=0) as f:
    f.write(json.dumps(row).encode() + b"\\n")
time.sleep(spec["sleep"])
sys.stdout.buffer.write(spec["stdout"].encode())
sys.stderr.write(spec["stderr"])
sys.exit(spec["code"])
"""


def tool(name: str, /, **tool_input) -> dict:
    return {"type": "tool_use", "name": name, "input": tool_input}


def bash(command: str) -> dict:
    return tool("Bash", command=command, description="scripted")


def context(event: str, text: str | None = None, **fields) -> dict:
    """A hook's JSON answer."""
    if text is not None:
        fields["additionalContext"] = text
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def hooks(matcher: str = "", **events) -> dict:
    """The `hooks` setting, from Event=handler or Event=[handlers]."""
    return {e: [{"matcher": matcher, "hooks": listed(h)}] for e, h in events.items()}


def listed(value) -> list:
    return value if isinstance(value, list) else [value]


def _jsonl(path: Path) -> list[dict]:
    return [json.loads(x) for x in path.read_bytes().splitlines()] if path.exists() else []


def strings(value, path: str = ""):
    """Yield (path, text) for every string inside a JSON value."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings(item, f"{path}/{key}")


def isolated() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


@dataclass
class Request:
    """One call of the Messages API.

    lane: "main", "compact", "side" (titles and such), a key of `agents`, or "agent".
    """

    lane: str
    time: float
    headers: dict
    body: dict

    def find(self, needle: str) -> list[tuple[str, str]]:
        """(path, whole text) of each string in the request that holds `needle`."""
        return [(p, s) for p, s in strings(self.body) if needle in s]


class MockAPI:
    """Scripted Messages API on 127.0.0.1.  POST /hook... serves `type: http` hooks."""

    def __init__(self):
        self.on_hook = lambda payload: {}
        self._agent_lanes: dict[str, str] = {}
        self.load([])
        api = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def log_message(self, *args):
                pass

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                status, kind, text = api._answer(self.path.split("?")[0], dict(self.headers), body)
                data = text.encode()
                self.send_response(status)
                self.send_header("content-type", kind)
                self.send_header("content-length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *args: None  # the client drops idle connections
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def load(self, script, agents=None, usage=None):
        """`agents` maps a word in a subagent's prompt to that subagent's script."""
        self.lanes = {"main": iter(script), **{k: iter(v) for k, v in (agents or {}).items()}}
        self.usage = usage or USAGE
        self.requests: list[Request] = []

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _lane(self, headers: dict, body: dict) -> str:
        users = [m for m in body["messages"] if m["role"] == "user"]
        if "create a detailed summary of" in json.dumps(users[-1]):
            return "compact"
        if not body.get("tools"):
            return "side"
        agent_id = headers.get("x-claude-code-agent-id")
        if not agent_id:
            return "main"
        first = json.dumps(users[0])
        key = next((k for k in self.lanes if k != "main" and k in first), "agent")
        return self._agent_lanes.setdefault(agent_id, key)  # outlasts the agent's compaction

    def _answer(self, path, headers, body):
        if path.startswith("/hook"):
            answer = self.on_hook(body)
            if isinstance(answer, str):
                return 200, "text/plain", answer
            return 200, "application/json", json.dumps(answer)
        if path == "/v1/messages/count_tokens":
            return 200, "application/json", '{"input_tokens": 100}'
        if path != "/v1/messages":
            return 404, "application/json", "{}"
        lane = self._lane(headers, body)
        self.requests.append(Request(lane, time.time(), headers, body))
        default = "<summary>Mock summary.</summary>" if lane == "compact" else "ok"
        turn = next(self.lanes.get(lane, iter(())), default)
        blocks = [
            {"type": "text", "text": b} if isinstance(b, str) else {"id": f"toolu_{next(_ids):06}", **b}
            for b in listed(turn(body) if callable(turn) else turn)
        ]
        message = {
            "id": f"msg_{next(_ids):06}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": blocks,
            "stop_sequence": None,
            "stop_reason": "tool_use" if any(b["type"] == "tool_use" for b in blocks) else "end_turn",
            "usage": {**self.usage, "output_tokens": 7},
        }
        if not body.get("stream"):
            return 200, "application/json", json.dumps(message)
        return (
            200,
            "text/event-stream",
            "".join(
                f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"
                for kind, data in _events(message)
            ),
        )


def _events(message: dict):
    usage = {**message["usage"], "output_tokens": 1}
    yield "message_start", {"message": {**message, "content": [], "stop_reason": None, "usage": usage}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield "content_block_start", {"index": index, "content_block": start}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    yield (
        "message_delta",
        {
            "delta": {"stop_reason": message["stop_reason"], "stop_sequence": None},
            "usage": {"output_tokens": message["usage"]["output_tokens"]},
        },
    )
    yield "message_stop", {}


@dataclass
class Run:
    """What one client process did."""

    code: int
    stderr: str
    events: list[dict]  # the client's stream-json output
    requests: list[Request]
    probes: list[dict]  # calls of Sandbox.probe hooks, oldest first

    @property
    def session_id(self) -> str:
        return [e["session_id"] for e in self.events if "session_id" in e][-1]

    @property
    def results(self) -> list[dict]:
        return [e for e in self.events if e.get("type") == "result"]

    def lane(self, name: str = "main") -> list[Request]:
        return [r for r in self.requests if r.lane == name]

    def first_seen(self, needle: str, lane: str = "main") -> int | None:
        """Index of the lane's first request that holds `needle`."""
        return next((i for i, r in enumerate(self.lane(lane)) if r.find(needle)), None)

    def payloads(self, event: str) -> list[dict]:
        return [p["payload"] for p in self.probes if p["payload"]["hook_event_name"] == event]


class Scratch:
    """A scratch HOME, a scratch project and a mock API, shared by any number of runs."""

    def __init__(self, api, parent: str | None = None):
        if not isolated():
            raise RuntimeError("not in a loopback-only network namespace: start through scripts/test")
        self.root = Path(tempfile.mkdtemp(prefix="box", dir=parent or "/tmp")).resolve()
        self.home, self.project, tmp = (self.root / n for n in ("home", "project", "tmp"))
        for folder in (self.home, self.project, tmp):
            folder.mkdir(mode=0o700)
        self.api = api
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TMPDIR": str(tmp),
            "XDG_RUNTIME_DIR": str(tmp),
        }

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        self.api.close()
        shutil.rmtree(self.root, ignore_errors=True)

    def write(self, path: str | Path, content) -> Path:
        """Write text or JSON; a relative path is taken from the sandbox root."""
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), "utf-8")
        return path


class Sandbox(Scratch):
    def __init__(self, claude: str | None = None, parent: str | None = None):
        super().__init__(MockAPI(), parent)
        self.claude = claude or os.environ["CLAUDE_BIN"]
        self._log = self.root / "probes.jsonl"
        self.env |= {
            "CLAUDE_CODE_TMPDIR": self.env["TMPDIR"],
            "ANTHROPIC_API_KEY": "dummy-key",
            "ANTHROPIC_BASE_URL": self.api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def settings(self, scope: str = "user", **values) -> Path:
        return self.write(
            {
                "user": "home/.claude/settings.json",
                "project": "project/.claude/settings.json",
                "local": "project/.claude/settings.local.json",
            }[scope],
            values,
        )

    def probe(self, stdout="", *, stderr="", code=0, sleep=0.0, tag="", **fields) -> dict:
        """A command hook that logs its input to Run.probes and prints `stdout` (text or JSON)."""
        stdout = stdout if isinstance(stdout, str) else json.dumps(stdout)
        spec = {"stdout": stdout, "stderr": stderr, "code": code, "sleep": sleep, "tag": tag}
        files = self.write("probe.py", PROBE), self._log, self.write(f"specs/{next(_ids)}.json", spec)
        return {"type": "command", "command": PYTHON, "args": ["-IS", *map(str, files)], **fields}

    def transcript(self, session_id: str) -> list[dict]:
        return _jsonl(next(self.root.rglob(f"projects/*/{session_id}.jsonl")))

    def cli(self, *args: str, env=None, timeout: float = 60) -> subprocess.CompletedProcess:
        """Run a subcommand, such as `plugin validate DIR`."""
        return subprocess.run(
            [self.claude, *map(str, args)],
            cwd=self.project,
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    def run(
        self,
        prompts,
        script=(),
        *,
        agents=None,
        usage=None,
        args=(),
        env=None,
        mode: str | None = "default",
        timeout: float = 90,
    ) -> Run:
        """Run `claude -p`.

        A string is one prompt.  A list goes through --input-format stream-json, each
        prompt after the previous result; a function in the list is called at that point.
        A background agent's completion is a turn with a result of its own, so give
        Agent calls run_in_background=False when later prompts must stay in step.
        """
        self.api.load(script, agents, usage)
        self._log.unlink(missing_ok=True)
        multi = not isinstance(prompts, str)
        argv = [self.claude, "-p", "--verbose", "--output-format", "stream-json"]
        argv += ["--permission-mode", mode] if mode else []
        argv += ["--input-format", "stream-json"] if multi else []
        events, turn_over, expired = [], queue.Queue(), threading.Event()
        with (
            tempfile.TemporaryFile("w+", dir=self.root) as stderr,
            subprocess.Popen(
                [*argv, *map(str, args)],
                cwd=self.project,
                env={**self.env, **(env or {})},
                encoding="utf-8",
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            ) as client,
        ):

            def read():
                for line in client.stdout:
                    events.append(json.loads(line) if line.startswith("{") else {"raw": line})
                    if events[-1].get("type") == "result":
                        turn_over.put(True)
                turn_over.put(False)

            def expire():
                expired.set()
                os.killpg(client.pid, signal.SIGKILL)  # only the group started above

            reader, watchdog = threading.Thread(target=read), threading.Timer(timeout, expire)
            reader.start()
            watchdog.start()
            try:
                for prompt in prompts if multi else ():
                    if callable(prompt):
                        prompt()
                        continue
                    message = {"type": "user", "message": {"role": "user", "content": prompt}}
                    print(json.dumps(message), file=client.stdin, flush=True)
                    if not turn_over.get():
                        break
                if not multi:
                    client.stdin.write(prompts)
            finally:
                client.stdin.close()
                client.wait()
                watchdog.cancel()
                reader.join()
            stderr.seek(0)
            errors = stderr.read()
        if expired.is_set():
            raise TimeoutError(f"client killed after {timeout}s: {errors}")
        probes = sorted(_jsonl(self._log), key=lambda p: p["time"])
        return Run(client.returncode, errors, events, self.api.requests, probes)
