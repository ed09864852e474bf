"""Users' checks of a call.

A precheck looks at it before it runs, and prints a finding or nothing. A postcheck looks at it afterwards,
and asks for its way by exiting 0.
"""

import errno
import os
from dataclasses import dataclass, field, replace

from ways.base.process import Result
from ways.catalog.config import Config
from ways.catalog.trigger import Trigger
from ways.catalog.way import Way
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
MAX_RUNS = 16  # of one way's precheck for one call
MAX_FILES = 100  # likewise, of its postcheck
_MAX_BYTES = 4 << 20  # of each stream; stderr may name every file at stake
_LIMITS = {"precheck": (MAX_RUNS, _MAX_BYTES), "postcheck": (MAX_FILES, 1 << 20)}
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


def before(matches: list[Match], caller: ScriptCaller, config: Config, run: Runner) -> Checked:
    """Each precheck runs once for each command or file that its way matched, and all run side by side."""
    checked = Checked()
    jobs: list[tuple[Match, Job]] = []
    for match in matches:
        allowed = _jobs("precheck", match, caller, config, checked)
        if allowed and (count := len(match.parts())) > MAX_RUNS:
            why = f"looked at only the first {MAX_RUNS} of {count:,} matches"
            checked.reports.append(findings.of_cut_short(match, caller.event, why))
        jobs += allowed
    results = run([job for _, job in jobs]) if jobs else []
    for (match, job), result in zip(jobs, results, strict=True):
        _read_precheck(match, job, result, caller.event, checked)
    return checked


def after(ways: list[Way], caller: ScriptCaller, config: Config, run: Runner) -> Checked:
    """Each postcheck runs once for each file of the call."""
    checked = Checked()
    files = caller.event.files
    if ways and len(files) > MAX_FILES:
        checked.notices.append(f"postchecks looked at only the first {MAX_FILES} files of a patch")
    jobs: list[tuple[Match, Job]] = []
    for way in ways:
        jobs += _jobs("postcheck", Match(way, Trigger.POSTCHECK, files=files), caller, config, checked)
    results = run([job for _, job in jobs]) if jobs else []
    for (match, job), result in zip(jobs, results, strict=True):
        problem = "printed too much" if result.ended == "flood" else _crash(result, job, may_say_no=True)
        _record(match.way, "postcheck", problem, result, checked)
        if not problem and result.code == 0 and not any(asked.way is match.way for asked in checked.matches):
            checked.matches.append(match)
    return checked


def _jobs(
    kind: str, match: Match, caller: ScriptCaller, config: Config, checked: Checked
) -> list[tuple[Match, Job]]:
    """One for each part of the call, or none if the script may not run."""
    way, event = match.way, caller.event
    script = way.scripts.in_use[kind]
    most_runs, most_bytes = _LIMITS[kind]
    jobs = []
    for command, file in match.parts()[:most_runs]:
        prepared = preparing.prepare(way, script, caller, config, call_data.of_part(event, command, file))
        if isinstance(prepared, Refusal):
            checked.notices.append(prepared.notice)
            checked.runs.append(ScriptRun(way.way_id, kind, prepared.state))
            return []
        part = replace(match, commands=(command,) if command else (), files=(file,) if file else ())
        stdin = call_data.as_json(event, command, file) if script.suffix == ".py" else event.as_sent(file)
        jobs.append((part, prepared._replace(stdin=stdin, limit=most_bytes)))
    return jobs


def _read_precheck(match: Match, job: Job, result: Result, event: Event, checked: Checked) -> None:
    way, text = match.way, preparing.printed(result)
    gaps = _marked("partial:", result.stderr)
    cut_short = _why_cut_short(result, job)
    if text:
        said = preparing.qualified(text[:MAX_FINDING], job)
        stakes = _marked("stake:", result.stderr)
        if not stakes and len(text) > MAX_FINDING:
            stakes = [f"{job.cwd} {text}"]
        checked.add(match, Finding(said, tuple(stakes), is_partial=bool(gaps)), event)
    # An exit code of 1 is how `grep -q ... && echo ...` finds nothing.
    problem = cut_short or _crash(result, job, may_say_no=bool(text or gaps) or result.code == 1)
    _record(way, "precheck", problem, result, checked)
    if cut_short:
        checked.reports.append(findings.of_cut_short(match, event, cut_short))
    elif gaps:
        checked.notes.append(f"Note: {way.way_id} checked this call only in part: {gaps[0][:200]}")
    elif problem and not text:
        checked.notes.append(f"Note: the precheck of {way.way_id} could not finish: it {problem}.")


def _crash(result: Result, job: Job, may_say_no: bool) -> str | None:
    """With `may_say_no`, an exit code is an answer unless a complaint comes with it."""
    lines = result.stderr.strip().splitlines()
    complaints = [line for line in lines if not line.startswith(("stake:", "partial:"))]
    if may_say_no and result.code and result.code > 0 and not complaints:
        return None
    lacks_program = any(line.endswith(": command not found") for line in complaints)  # bash goes on after it
    return preparing.failure(result, job) or ("called a missing program" if lacks_program else None)


def _record(way: Way, kind: str, problem: str | None, result: Result, checked: Checked) -> None:
    said = preparing.with_last_words(problem, result) if problem else ""
    checked.runs.append(ScriptRun(way.way_id, kind, "failed" if problem else "ok", said))
    if problem:
        checked.notices.append(preparing.notice(way.scripts.in_use[kind], way, problem, result))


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
