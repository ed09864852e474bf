"""A hook as Codex runs it: the installed command line, through a shell, with a rollout that keeps growing."""

import json

from benchmarks.rig import Rig

_ROLLOUT_BYTES = 5 << 20


def measure_codex(rig: Rig) -> None:
    rig.ways("install", "--host", "codex", "--no-model")
    hooks = json.loads((rig.home / ".codex/hooks.json").read_text())["hooks"]
    argv = ["bash", "-c", hooks["PreToolUse"][0]["hooks"][0]["command"]]
    rollout = rig.home / ".codex/sessions/2027/01/01/rollout-bench.jsonl"
    rig.write(rollout, _row("turn_context", cwd=str(rig.project)))

    def append(rows: str) -> None:
        with rollout.open("a") as file:
            file.write(rows)

    new_turn = _row("event_msg", type="task_started", model_context_window=258_400)
    append(new_turn)
    result = _row("response_item", type="custom_tool_call_output", output="x" * 2_000)
    append(result * (_ROLLOUT_BYTES // len(result)))

    def once(kind: str) -> float:
        payload = _as_codex(rig.event(kind)) | {"transcript_path": str(rollout), "session_id": "codex"}
        response = f"resp_{rig.rng.getrandbits(40)}"
        append(result + _row("token_usage_record", response_id=response, usage={"input_tokens": 40_000}))
        if kind == "prompt":
            append(new_turn)
        if kind == "PostToolUse":
            append(
                _row("event_msg", type="item_completed", item={"id": payload["tool_use_id"], "exit_code": 0})
            )
        return rig.seconds(argv, payload)

    for kind in ("Bash", "Edit", "PostToolUse", "prompt"):
        rig.measure(f"Codex: {kind}", lambda kind=kind: once(kind))


def _row(kind: str, /, **payload: object) -> str:
    return json.dumps({"type": kind, "payload": payload}) + "\n"


def _as_codex(payload: dict) -> dict:
    payload["turn_id"] = "turn"
    if payload.get("tool_name") == "Edit":
        path = payload["tool_input"]["file_path"]
        patch = (
            f"*** Begin Patch\n*** Update File: {path}\n@@\n+x = 1\n*** Add File: b.txt\n+b\n*** End Patch"
        )
        payload |= {"tool_name": "apply_patch", "tool_input": {"command": patch}}
    if "tool_response" in payload:
        payload["tool_response"] = payload["tool_response"]["stdout"]
    return payload
