"""`postcheck.sh`: a script that looks at a finished tool call and asks for its way by exiting 0."""

from ways.base.trust import Refusal
from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.matching.match import Found, Match
from ways.scripts import call_data, preparing
from ways.scripts.job import Job, Runner
from ways.scripts.variables import Occasion

_NOT_RUNNABLE = (126, 127)  # bash's codes; any other is the script's way of saying no


def find(ways: list[Way], occasion: Occasion, config: Config, run: Runner) -> Found:
    found = Found()
    jobs: list[tuple[Way, Job]] = []
    for way in ways:
        assert way.postcheck
        prepared = preparing.prepare(way, way.postcheck, occasion, config, call_data.of_part(occasion.event))
        if isinstance(prepared, Refusal):
            found.notices.append(prepared.notice)
        else:
            jobs.append((way, prepared._replace(stdin=occasion.event.as_sent, limit=1 << 20)))
    if not jobs:
        return found
    results = run([job for _, job in jobs])
    for (way, job), result in zip(jobs, results, strict=True):
        assert way.postcheck
        if result.code == 0:
            found.matches.append(Match(way, "postcheck"))
        elif result.code is None or result.code in _NOT_RUNNABLE:
            problem = preparing.failure(result, job) or "printed too much"
            found.notices.append(preparing.notice(way.postcheck, way, problem, result))
    return found
