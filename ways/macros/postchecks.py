"""`postcheck.sh`: a script that looks at a finished tool call and asks for its way by exiting 0."""

import json

from ways.catalog.config import Config
from ways.catalog.way import Way
from ways.macros import scripts, variables
from ways.macros.job import Job, Runner
from ways.macros.trust import Refusal
from ways.macros.variables import Occasion
from ways.matching.match import Found, Match

_NOT_RUNNABLE = (126, 127)  # bash's codes; any other is the script's way of saying no


def find(ways: list[Way], occasion: Occasion, config: Config, run: Runner) -> Found:
    found = Found()
    jobs: list[tuple[Way, Job]] = []
    stdin = json.dumps(occasion.event.payload, ensure_ascii=False, separators=(",", ":"))
    for way in ways:
        assert way.postcheck
        prepared = scripts.prepare(way, way.postcheck, occasion, config, variables.of_trigger(occasion.event))
        if isinstance(prepared, Refusal):
            found.notices.append(prepared.notice)
        else:
            jobs.append((way, prepared.job._replace(stdin=stdin, limit=1 << 20)))
    for (way, job), result in zip(jobs, run([job for _, job in jobs]) if jobs else [], strict=True):
        assert way.postcheck
        if result.code == 0:
            found.matches.append(Match(way, "postcheck"))
        elif result.code is None or result.code in _NOT_RUNNABLE:
            problem = scripts.failure(result, job) or "printed too much"
            found.notices.append(scripts.notice(way.postcheck, way, problem, result))
    return found
