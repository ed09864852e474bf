"""What the bundled checks hold in real sessions: python -m benchmarks.holds CLONE...

Each session is played through the hook in a clean checkout of its repository, on a pushed branch.
Its Write and Edit calls are carried out there. No command is run.
"""

import argparse
import json
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.sessions import BRANCH, git, longest_copies
from tests.box import Box
from tests.matching.catalogs import event_of
from ways.checks import registry

Row = dict[str, Any]


def rows_of(transcript: bytes) -> Iterator[Row]:
    for line in transcript.splitlines():
        try:
            row = json.loads(line)
        except ValueError:
            continue
        if isinstance(row, dict) and isinstance(row.get("message"), dict):
            yield row


def is_checked(command: str, project: Path) -> bool:
    event = event_of("pre", project, tool="Bash", command=command)
    return any(registry.parts(name, event) for name in registry.CHECKS)


def carry_out(tool: str, given: Row, box: Box) -> None:
    path = Path(given["file_path"]).resolve()
    if tool == "Write":
        box.write(path, given.get("content", ""))
    elif path.is_file():
        path.write_bytes(path.read_bytes() + given.get("new_string", "").encode(errors="replace"))


def play_call(tool: str, given: Row, call: str, box: Box) -> str:
    """Why it was held, if it was."""
    is_edit = tool in ("Write", "Edit") and Path(given.get("file_path", "")).resolve().is_relative_to(
        box.project
    )
    if not is_edit and not (tool == "Bash" and is_checked(given.get("command", ""), box.project)):
        return ""
    box.model_turn(40_000, calls=[call])
    answer = box.tool(tool, given, tool_use_id=call)
    if is_edit:
        carry_out(tool, given, box)
    box.tool(tool, given, "PostToolUse", tool_response={}, tool_use_id=call)
    return answer.refusal


def play(transcript: bytes, box: Box, counts: Counter[str]) -> None:
    rows = list(rows_of(transcript))
    folder = next((row["cwd"] for row in rows if row.get("cwd")), "")
    for row in rows_of(transcript.replace(folder.encode(), bytes(box.project))) if folder else rows:
        content = row["message"].get("content")
        if isinstance(content, str) and row.get("type") == "user":
            box.prompt("go on")
        for block in content if isinstance(content, list) else ():
            if block.get("type") == "tool_use":
                counts["calls"] += 1
                counts["Bash calls"] += block["name"] == "Bash"
                if finding := play_call(block["name"], block["input"], block["id"], box):
                    counts["held"] += 1
                    call = block["input"].get("command") or block["input"]["file_path"]
                    print(json.dumps({"call": call[:300], "finding": finding[:400]}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+")
    for clone in parser.parse_args().clones:
        counts: Counter[str] = Counter()
        with Box() as box:
            box.use_bundled()
            subprocess.run(["git", "clone", "-q", "--shared", clone, box.project], check=True)
            box.git("update-ref", "refs/remotes/origin/topic", "HEAD")
            box.git("switch", "-q", "topic")
            for session, path in longest_copies(clone).items():
                box.git("reset", "-q", "--hard")
                box.git("clean", "-qfdx")
                box.session, box.transcript = session, box.root / f"transcripts/{session}.jsonl"
                box.start()
                play(git(clone, "show", f"{BRANCH}:{path}"), box, counts)
        print(dict(counts))


if __name__ == "__main__":
    main()
