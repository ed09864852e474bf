"""Generated cases between their hook events. `python -m tests.journal.trial FIRST COUNT` prints figures."""

import sys
from dataclasses import dataclass

from tests.box import Box
from tests.journal.generator import Case


@dataclass(frozen=True)
class Outcome:
    seed: int
    command: str
    lost: list[str]
    said: str
    missing: list[str]  # after the restore

    @property
    def is_right(self):
        return bool(self.said) == bool(self.lost) and not self.missing


def outcome(box, seed, env=None, kind=None):
    case = Case(seed, box.root / f"case{seed}", box.env, kind)
    box.project, box.session = case.project, f"session{seed}"
    call = {"tool_use_id": f"toolu_{seed}", "env": env}
    box.prompt("go on", env=env)
    box.bash(case.command, **call)
    case.run()
    said = box.bash(case.command, event="PostToolUse", tool_response={}, **call).context
    lost = case.lost()
    missing = lost
    if lost and said:
        box.ways("undo", 1, check=False)
        missing = [piece for piece in lost if not case.is_back(piece)]
    for entry in box.json("undo") if missing else ():
        if entry["by"].endswith("as staged"):  # a file has room for one version at a time
            box.ways("undo", entry["number"])
            missing = [piece for piece in missing if not case.is_back(piece)]
    return Outcome(
        seed, case.command, [piece.kind for piece in lost], said, [piece.kind for piece in missing]
    )


def shares(outcomes):
    """Of the losing calls, those told and restored; and of the harmless ones, those remarked on."""
    losing = [one.is_right for one in outcomes if one.lost]
    harmless = [not one.is_right for one in outcomes if not one.lost]
    return (sum(losing), len(losing)), (sum(harmless), len(harmless))


def main(first, count, *variables):
    outcomes = []
    with Box() as box:
        for seed in range(int(first), int(first) + int(count)):
            outcomes.append(outcome(box, seed, dict(variable.split("=") for variable in variables)))
            if not outcomes[-1].is_right:
                print(outcomes[-1], flush=True)
    (restored, losing), (remarked, harmless) = shares(outcomes)
    print(f"told and restored: {restored} of {losing}; remarked on: {remarked} of {harmless}")


if __name__ == "__main__":
    main(*sys.argv[1:])
