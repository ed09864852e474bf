"""What the bundled ways cost in real sessions: python -m benchmarks.sessions MODEL_FOLDER CLONE...

Each clone has Claude Code transcripts on the branch that Entire keeps.
They are replayed in an empty repository.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

BRANCH = "entire/checkpoints/v1"
WAYS = Path(sys.executable).with_name("ways")


def git(clone: Path, *words: str) -> bytes:
    return subprocess.check_output(["git", "-C", clone, *words])


def longest_copies(clone: Path) -> dict[str, str]:
    """By session id, the path of its longest transcript: each checkpoint saves the session so far."""
    sizes = {}
    for line in git(clone, "ls-tree", "-r", "-l", BRANCH).decode().splitlines():
        about, path = line.split("\t")
        if about.split()[3].isdecimal():
            sizes[path] = int(about.split()[3])
    longest = {}
    for path in sorted(sizes, key=sizes.__getitem__):
        metadata = path.removesuffix("full.jsonl") + "metadata.json"
        if path.endswith("full.jsonl") and metadata in sizes:
            session = json.loads(git(clone, "show", f"{BRANCH}:{metadata}")).get("session_id", "")
            longest[session[-36:]] = path  # some have a date before the id
    return longest


def replay(model: Path, clones: list[Path], scratch: Path) -> dict:
    sessions, project, config = scratch / "sessions", scratch / "project", scratch / ".config/agent-ways"
    for folder in (sessions, project, config):
        folder.mkdir(parents=True)
    git(project, "init", "-q")
    (config / "config.yaml").write_text(f"model: {model.absolute()}\n")
    paths = [(clone, path) for clone in clones for path in longest_copies(clone).values()]
    for number, (clone, path) in enumerate(paths):
        (sessions / f"{number}.jsonl").write_bytes(git(clone, "show", f"{BRANCH}:{path}"))
    environment = {"HOME": str(scratch), "PATH": os.defpath}
    return json.loads(
        subprocess.check_output([WAYS, "replay", sessions, "--json"], cwd=project, env=environment)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("clones", type=Path, nargs="+")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        report = replay(args.model, args.clones, Path(scratch))
    sessions = report["sessions"]
    prompts = sum(session["prompts"] for session in sessions)
    calls = sum(session["calls"] for session in sessions)
    print(f"{len(sessions):,} sessions, with {prompts:,} prompts and {calls:,} calls")
    for title, key in (("To the main agent", "main_chars"), ("With its subagents", "chars")):
        print("| {} | {median:,} | {p90:,} | {most:,} |".format(title, **report[key]))
    for note in report["notes"]:
        print(note, file=sys.stderr)


if __name__ == "__main__":
    main()
