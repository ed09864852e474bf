"""The bundled prechecks, through the hook, in repositories of two sizes."""

import itertools
import shutil
import time
from collections.abc import Callable

from benchmarks.rig import Rig

FILES = (5_000, 100_000)
COMMANDS = (
    "git add src/d0",
    "git commit -m 'Add paging'",
    "git add -A && git commit -m 'Add paging'",
    "git reset --hard HEAD~1",
    "git checkout -- .",
    "git clean -fdx",
    "rm -rf src",
    "rm src/d0/new.py",
    "echo 1 > src/d0/f1.py",
    "rm -rf /tmp/no-such-folder",
    "git push --force-with-lease",
    "gh pr create --fill",
    "npm publish",
    "kubectl --context dev apply -f web.yaml",
    "terraform apply",
)


def measure_prechecks(rig: Rig, against: str | None = None) -> None:
    """Only the hook runs: no command is executed. `against` is another guard's hook."""
    rig.start()
    for count in FILES:
        print(f"  in a repository of {count:,} files")
        make_repository(rig, count)
        for command in COMMANDS:
            if count == FILES[0]:
                rig.measure(command, timer(rig, command), max(rig.runs // 5, 3))
            else:
                report_outcome(rig, command)
        if count == FILES[0] and against:
            rig.measure(
                "--against",
                timer(rig, "git checkout -- .", ["/bin/sh", "-c", f"exec {against}"]),
                max(rig.runs // 5, 3),
            )
        for name in (".git", "src"):
            shutil.rmtree(rig.project / name)
        shutil.rmtree(rig.root / "origin.git")


def make_repository(rig: Rig, count: int) -> None:
    """A pushed branch with a staged, a changed and an untracked file."""
    rig.git("init", "-q")
    rig.git("config", "gc.auto", "0")
    for number in range(count):
        rig.write(f"src/d{number // 100}/f{number}.py", f"value = {number % 100}\n")
    time.sleep(1)  # git reads again every file that is as new as the index
    rig.git("add", "src")
    rig.git("commit", "-qm", "Start")
    rig.git("switch", "-qc", "topic")
    rig.git("commit", "-qm", "Continue", "--allow-empty")
    rig.git("init", "-q", "--bare", str(rig.root / "origin.git"))
    rig.git("remote", "add", "origin", str(rig.root / "origin.git"))
    rig.git("push", "-qu", "origin", "--all")
    rig.write("src/d0/f0.py", "staged = 1\n")
    rig.git("add", "src/d0/f0.py")
    rig.write("src/d0/f1.py", "changed = 1\n")
    rig.write("src/d0/new.py", "new = 1\n")


def timer(rig: Rig, command: str, hook: list[str] | None = None) -> Callable[[], float]:
    calls = itertools.count()

    def once() -> float:
        # A different text each time, since the retry of a held call is not checked.
        tool_input = {"command": f"{command} # {next(calls)}"}
        event = rig.event("Bash") | {"tool_input": tool_input}
        rig.model_turn(40_000, calls=[event["tool_use_id"]])  # ends the last call's hold
        return rig.seconds(hook or rig.handler, event)

    return once


def report_outcome(rig: Rig, command: str) -> None:
    call = rig.event("Bash")["tool_use_id"]
    rig.model_turn(40_000, calls=[call])
    started = time.perf_counter()
    answer = rig.bash(command, tool_use_id=call)
    elapsed = time.perf_counter() - started
    said = answer.text + answer.notice
    outcome = "finished"
    if "was partial" in said:
        outcome = "said that it was partial"
    elif "could not finish" in said:
        outcome = "FAILED"
    print(f"  {command:<42}{elapsed * 1000:7.1f} ms {outcome}", flush=True)
