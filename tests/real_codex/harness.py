"""Drives the real Codex, through `codex app-server`, against a scripted Responses API.

It is confined as Claude Code is in tests.real_client.harness, and scripts have the same form. A call takes
whichever shape the model would give it: JavaScript for `exec` in code mode, or a direct call.
"""

import itertools
import json
import os
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

from tests.real_client import harness
from tests.real_client.harness import Request, Run, Scratch, listed

CODE_MODE, DIRECT_TOOLS = None, "gpt-5.5"  # models
_ids = itertools.count(1)

_CONFIG = """\
model_provider = "mock"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "workspace-write"
{top}
[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
[features]
apps = false
remote_plugin = false
daemon_auto_start = false
unbounded_connection_retries = false
"""


def tool(name, namespace=None, **arguments):
    call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return {**call, "namespace": namespace} if namespace else call


def js(source):
    return {"type": "custom_tool_call", "name": "exec", "input": source}


def shell_js(command, **options):
    return f"text(await tools.exec_command({json.dumps({'cmd': command, **options})}));"


def bash(command, **options):
    return {
        "direct": tool("exec_command", cmd=command, **options),
        "nested": js(shell_js(command, **options)),
    }


def patch(body):
    text = f"*** Begin Patch\n{body}\n*** End Patch\n"
    direct = {"type": "custom_tool_call", "name": "apply_patch", "input": text}
    return {"direct": direct, "nested": js(f"text(await tools.apply_patch({json.dumps(text)}))")}


class MockAPI(harness.MockAPI):
    def _lane(self, headers, body):
        about = json.loads(headers.get("x-codex-turn-metadata", "{}"))
        if about.get("request_kind") == "compaction":
            return "compact"
        if "x-openai-subagent" not in headers:
            return "side" if body.get("text", {}).get("format") else "main"
        return next((name for name in self.lanes if name != "main"), "agent")

    def _answer(self, path, headers, body):
        if path != "/v1/responses":
            return 404, "application/json", "{}"
        headers = {name.lower(): value for name, value in headers.items()}
        request = Request(self._lane(headers, body), time.time(), headers, body)
        self.requests.append(request)
        turn = next(self.lanes.get(request.lane, iter(())), "ok")
        is_direct = any(offered.get("name") == "exec_command" for offered in body.get("tools") or ())
        response = {"id": f"resp_{next(_ids):06}"}
        events = [{"type": "response.created", "response": response}]
        for part in listed(turn(body) if callable(turn) else turn):
            events.append({"type": "response.output_item.done", "item": _item(part, is_direct)})
        tokens = self.usage(request) if callable(self.usage) else 3120
        usage = {"input_tokens": tokens, "output_tokens": 7, "total_tokens": tokens + 7}
        events.append({"type": "response.completed", "response": {**response, "usage": usage}})
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return 200, "text/event-stream", stream


def _item(part, is_direct):
    if isinstance(part, str):
        content = [{"type": "output_text", "text": part}]
        return {"type": "message", "role": "assistant", "id": f"msg_{next(_ids):06}", "content": content}
    return {"call_id": f"call_{next(_ids):06}", **part.get("direct" if is_direct else "nested", part)}


class AppServer:
    """JSON-RPC with the engine that is behind the terminal and the editors."""

    def __init__(self, process):
        self.process, self.events = process, []
        self.call("initialize", clientInfo={"name": "tests", "version": "0"})
        self._send(method="initialized")

    def _send(self, **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def until(self, wanted):
        for line in self.process.stdout:
            self.events.append(json.loads(line))
            if wanted(self.events[-1]):
                return self.events[-1]
        raise RuntimeError("the client ended early")

    def call(self, method, **params):
        number = next(_ids)
        self._send(id=number, method=method, params=params)
        answer = self.until(lambda message: message.get("id") == number and "method" not in message)
        assert "error" not in answer, answer
        return answer["result"]


class Thread:
    def __init__(self, server, thread_id):
        self.server, self.id, self.turns = server, thread_id, []

    def say(self, prompt):
        if prompt == "/compact":
            self.server.call("thread/compact/start", threadId=self.id)
        else:
            started = self.server.call(
                "turn/start", threadId=self.id, input=[{"type": "text", "text": prompt}]
            )
            self.turns.append(started["turn"]["id"])
        self.server.until(self._is_end_of_turn)

    def _is_end_of_turn(self, message):
        return message.get("method") == "turn/completed" and message["params"]["threadId"] == self.id

    def rewind(self, to_before):
        self.server.call("thread/revert", threadId=self.id, beforeTurnId=self.turns[to_before])


class CodexRun(Run):
    session_id = ""

    @property
    def hook_runs(self):
        return [event["params"]["run"] for event in self.events if event.get("method") == "hook/completed"]


class Sandbox(Scratch):
    model = CODE_MODE

    def __init__(self):
        super().__init__(MockAPI())
        self.codex = os.environ["CODEX_BIN"]
        self.env |= {"CODEX_HOME": str(self.home / ".codex"), "OPENAI_API_KEY": "dummy-key"}
        subprocess.run(["git", "init", "-q", self.project], env=self.env, check=True)
        self.configure()

    def configure(self, top=""):
        """Write config.toml anew, which forgets every approval."""
        self.write("home/.codex/config.toml", _CONFIG.format(url=self.api.url, top=top))

    @contextmanager
    def server(self, cwd=None, env=None, timeout=90):
        with subprocess.Popen(
            [self.codex, "app-server"],
            cwd=cwd or self.project,
            env={**self.env, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
            start_new_session=True,
        ) as client:
            watchdog = threading.Timer(timeout, os.killpg, (client.pid, signal.SIGKILL))
            watchdog.start()
            try:
                yield AppServer(client)
            finally:
                client.communicate()
                watchdog.cancel()

    def approve_hooks(self):
        """What a person does when Codex asks."""
        with self.server() as server:
            listing = server.call("hooks/list", cwds=[str(self.project)])["data"][0]
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listing["hooks"]}
            server.call("config/value/write", keyPath="hooks.state", value=state, mergeStrategy="upsert")
        return listing

    def run(self, prompts, script=(), *, agent=(), usage=None, resume=None, fork=None, cwd=None, env=None):
        """Each prompt follows the last turn's end. A function among them is called with the Thread."""
        self.api.load(script, {"agent": agent}, usage)
        method = "thread/resume" if resume else "thread/fork" if fork else "thread/start"
        earlier = {"threadId": resume or fork} if resume or fork else {}
        with self.server(cwd, env) as server:
            opened = server.call(method, cwd=str(cwd or self.project), model=self.model, **earlier)
            thread = Thread(server, opened["thread"]["id"])
            for prompt in listed(prompts):
                if callable(prompt):
                    prompt(thread)
                else:
                    thread.say(prompt)
        run = CodexRun(server.process.returncode, "", server.events, self.api.requests, [])
        run.session_id = thread.id
        return run
