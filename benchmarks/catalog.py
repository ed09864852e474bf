"""Generated ways, events and transcripts, the same for a given seed."""

import json
import random
from pathlib import Path

SUBJECTS = """invoice ledger queue cache index shard tenant webhook schema cursor token session bucket
manifest pipeline scheduler gateway renderer parser exporter locale currency audit quota replica snapshot
sensor catalog checkout payroll roster forecast telemetry firmware thumbnail playlist itinerary""".split()  # noqa: SIM905
ACTIONS = """migrate validate rotate archive throttle reconcile profile deploy document encrypt paginate
retry monitor compress import approve""".split()  # noqa: SIM905
PROMPTS = (
    "make the header a little taller on small screens",
    "why does the second chart start at zero when the first does not?",
    "Thanks, that works. Now move the helper into its own file and update the imports.",
    "can you {action} the {subject} before we go on",
    "Morning. The {subject} job fell over again last night. I think we have to {action} it. Take a look?",
    "ok go ahead",
)
COMMANDS = (
    "ls -la src",
    "cd app && grep -rn 'TODO' . | head -20",
    "git status --short && git diff --stat",
    "python3 scripts/{subject}.py --verbose 2>&1 | tail -5",
    "{subject}ctl {action} --all",
)


def write_ways(root: Path, count: int) -> None:
    """Shaped like real catalogs: all have a description, 40% a pattern, 20% commands and 20% files."""
    rng = random.Random(count)
    for number in range(count):
        subject, action = rng.choice(SUBJECTS), rng.choice(ACTIONS)
        related = rng.sample(SUBJECTS, 5) + rng.sample(ACTIONS, 3)
        lines = [
            f"description: how to {action} the {subject} and its {related[0]} safely",
            f"vocabulary: {subject} {action} {' '.join(related)}",
            "refire: normal",
        ]
        optional = (
            (0.4, f"pattern: {action}.*{subject}|{subject}.?{number}"),
            (0.2, f"commands: ^{subject}ctl {action}|make {subject}{number}"),
            (0.2, rf"files: {subject}/.*{action}\.(py|ts)$"),
        )
        lines += [line for share, line in optional if rng.random() < share]
        sections = [
            f"## {word.title()}\n\n"
            + " ".join(
                f"Always {rng.choice(ACTIONS)} the {word} before the {rng.choice(SUBJECTS)}."
                for _ in range(9)
            )
            for word in related[:4]
        ]
        path = root / f"area{number % 8}" / f"{subject}-{number}" / "way.md"
        path.parent.mkdir(parents=True)
        path.write_text("\n".join(["---", *lines, "---", f"# {action} the {subject}", *sections, ""]))


def phrase(templates: tuple[str, ...], rng: random.Random) -> str:
    return rng.choice(templates).format(subject=rng.choice(SUBJECTS), action=rng.choice(ACTIONS))


def write_transcript(path: Path, size: int) -> None:
    usage = {"input_tokens": 5, "cache_read_input_tokens": 40_000}
    turn = json.dumps({"type": "assistant", "message": {"id": "m", "model": "claude", "usage": usage}})
    result = json.dumps({"type": "user", "message": {"content": "x" * 5000}})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{turn}\n{result}\n" * (size // 5200 + 1))
