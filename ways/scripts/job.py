"""A script to run, described without a secret so that it can cross the socket."""

import os
from collections.abc import Callable
from threading import Semaphore, Thread
from typing import NamedTuple

from ways.base.process import Result, run
from ways.scripts import environment

SIDE_BY_SIDE = 32


class Job(NamedTuple):
    argv: list[str]
    cwd: str
    given: dict[str, str]  # variables that we computed
    rules: dict[str, str]  # what it may inherit: see environment.inheritable
    timeout: float
    limit: int = 32_000  # bytes of output; a script that prints more is ended
    stdin: str = ""


Runner = Callable[[list[Job]], list[Result]]


def run_here(jobs: list[Job]) -> list[Result]:
    """Run jobs side by side as children of this process, with what they may have of its environment."""
    results = [Result(None, ended="unstarted")] * len(jobs)
    room = Semaphore(SIDE_BY_SIDE)

    def work(at: int, job: Job) -> None:
        with room:
            env = environment.build(job.given, job.rules, os.environ)
            fed = job.stdin.encode(errors="replace")
            results[at] = run(job.argv, cwd=job.cwd, env=env, timeout=job.timeout, stdin=fed, limit=job.limit)

    threads = [Thread(target=work, args=pair, daemon=True) for pair in enumerate(jobs)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results
