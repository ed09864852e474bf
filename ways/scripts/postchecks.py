"""`postcheck.sh`: a script that looks at a finished tool call and asks for its way by exiting 0."""

from ways.base.file_use import FileUse
from ways.catalog.config import Config
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
from ways.matching.match import Match
from ways.scripts import call_data, preparing
from ways.scripts.job import Job, Runner
from ways.scripts.prechecks import Checked
from ways.scripts.variables import ScriptCaller
from ways.session.evidence import ScriptRun
from ways.trust.gate import Refusal

MAX_FILES = 100
_NOT_RUNNABLE = (126, 127)  # bash's codes; any other is the script's way of saying no


def find(ways: list[Way], caller: ScriptCaller, config: Config, run: Runner) -> Checked:
    """Each script runs once for each file of the call."""
    found = Checked()
    files = caller.event.files
    if ways and len(files) > MAX_FILES:
        found.notices.append(f"postchecks looked at only the first {MAX_FILES} files of a patch")
    jobs: list[tuple[Match, Job]] = []
    for way in ways:
        jobs += _jobs(way, files[:MAX_FILES], caller, config, found)
    results = run([job for _, job in jobs]) if jobs else []
    asked: dict[Way, Match] = {}
    for (match, job), result in zip(jobs, results, strict=True):
        way = match.way
        assert way.scripts.postcheck
        has_failed = result.code is None or result.code in _NOT_RUNNABLE
        found.runs.append(ScriptRun(way.way_id, "postcheck", "failed" if has_failed else "ok"))
        if result.code == 0:
            asked.setdefault(way, match)
        elif has_failed:
            problem = preparing.failure(result, job) or "printed too much"
            found.notices.append(preparing.notice(way.scripts.postcheck, way, problem, result))
    found.matches = list(asked.values())
    return found


def _jobs(
    way: Way, files: tuple[FileUse, ...], caller: ScriptCaller, config: Config, found: Checked
) -> list[tuple[Match, Job]]:
    assert way.scripts.postcheck
    jobs = []
    for file in files or (None,):
        trigger = call_data.of_part(caller.event, file=file)
        prepared = preparing.prepare(way, way.scripts.postcheck, caller, config, trigger)
        if isinstance(prepared, Refusal):
            found.notices.append(prepared.notice)
            found.runs.append(ScriptRun(way.way_id, "postcheck", prepared.state))
            return []
        match = Match(way, Trigger.POSTCHECK, files=(file,) if file else ())
        jobs.append((match, prepared._replace(stdin=caller.event.as_sent(file), limit=1 << 20)))
    return jobs
