"""`precheck.sh` or `precheck.py`: it looks at a call before that runs, and prints a finding or nothing."""

import errno
import os
from dataclasses import dataclass, field, replace

from ways.base.process import Result
from ways.catalog.config import Config
from ways.hosts.event import Event
from ways.matching.match import Match
from ways.scripts import call_data, preparing
from ways.scripts.job import Job, Runner
from ways.scripts.variables import ScriptCaller
from ways.session import findings
from ways.session.evidence import ScriptRun
from ways.session.findings import Finding, Report
from ways.trust.gate import Refusal

MAX_FINDING = 2_000  # characters
MAX_RUNS = 16  # of one way's script for one call
_MAX_BYTES = 4 << 20  # of each stream; stderr may name every file at stake
_OUT_OF_ROOM = tuple(map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.ENOMEM)))


@dataclass
class Checked:
    reports: list[Report] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)  # the command or file that each finding is about
    notes: list[str] = field(default_factory=list)  # for the model: what was not checked
    notices: list[str] = field(default_factory=list)  # for the person
    runs: list[ScriptRun] = field(default_factory=list)

    def add(self, match: Match, finding: Finding | None, event: Event) -> None:
        if finding:
            self.reports.append(findings.of_precheck(match, event, finding))
            self.matches.append(match)


def run_all(matches: list[Match], caller: ScriptCaller, config: Config, run: Runner) -> Checked:
    """Each script runs once for each command or file that its way matched, and all run side by side."""
    checked = Checked()
    jobs: list[tuple[Match, Job]] = []
    for match in matches:
        jobs += _jobs(match, caller, config, checked)
    results = run([job for _, job in jobs]) if jobs else []
    for (match, job), result in zip(jobs, results, strict=True):
        _read(match, job, result, caller.event, checked)
    return checked


def _jobs(match: Match, caller: ScriptCaller, config: Config, checked: Checked) -> list[tuple[Match, Job]]:
    way, parts = match.way, match.parts()
    assert way.scripts.precheck
    jobs = []
    for command, file in parts[:MAX_RUNS]:
        trigger = call_data.of_part(caller.event, command, file)
        prepared = preparing.prepare(way, way.scripts.precheck, caller, config, trigger)
        if isinstance(prepared, Refusal):
            checked.notices.append(prepared.notice)
            checked.runs.append(ScriptRun(way.way_id, "precheck", prepared.state))
            return []
        part = replace(match, commands=(command,) if command else (), files=(file,) if file else ())
        is_python = way.scripts.precheck.suffix == ".py"
        stdin = call_data.as_json(caller.event, command, file) if is_python else caller.event.as_sent(file)
        jobs.append((part, prepared._replace(stdin=stdin, limit=_MAX_BYTES)))
    if len(parts) > MAX_RUNS:
        why = f"looked at only the first {MAX_RUNS} of {len(parts):,} matches"
        checked.reports.append(findings.of_cut_short(match, caller.event, why))
    return jobs


def _read(match: Match, job: Job, result: Result, event: Event, checked: Checked) -> None:
    way, text = match.way, preparing.printed(result)
    assert way.scripts.precheck
    gaps = _marked("partial:", result.stderr)
    problem = preparing.failure(result, job)
    cut_short = _why_cut_short(result, job)
    if text:
        said = preparing.qualified(text[:MAX_FINDING], job)
        stakes = _marked("stake:", result.stderr)
        if not stakes and len(text) > MAX_FINDING:
            stakes = [f"{job.cwd} {text}"]
        checked.add(match, Finding(said, tuple(stakes), is_partial=bool(gaps)), event)
    said_no = result.code == 1 and not result.stderr.strip()  # as `grep -q ... && echo ...` does
    has_failed = bool(problem and not said_no and not text and not gaps)
    checked.runs.append(ScriptRun(way.way_id, "precheck", "failed" if cut_short or has_failed else "ok"))
    if cut_short:
        checked.reports.append(findings.of_cut_short(match, event, cut_short))
        checked.notices.append(preparing.notice(way.scripts.precheck, way, cut_short, result))
    elif gaps:
        checked.notes.append(f"Note: {way.way_id} checked this call only in part: {gaps[0][:200]}")
    elif problem and has_failed:
        checked.notes.append(f"Note: the precheck of {way.way_id} could not finish: it {problem}.")
        checked.notices.append(preparing.notice(way.scripts.precheck, way, problem, result))


def _marked(mark: str, stderr: str) -> list[str]:
    return [line.removeprefix(mark).strip() for line in stderr.split("\n") if line.startswith(mark)]


def _why_cut_short(result: Result, job: Job) -> str | None:
    """A limit is not the script's fault, so what it guards is as dangerous as ever."""
    if result.ended == "flood" or len(result.stderr) > _MAX_BYTES // 2:
        return "printed too much"
    if result.ended == "timeout":
        return preparing.failure(result, job)
    if result.code != 0 and any(cause in result.stderr for cause in _OUT_OF_ROOM):
        return "ran out of disk space or memory"
    return "was killed" if (result.code or 0) < 0 else None
