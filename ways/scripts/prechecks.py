"""`precheck.sh`: a script that looks at a call before it runs, and prints a finding or nothing."""

from dataclasses import dataclass, field, replace

from ways.base.process import Result
from ways.base.trust import Refusal
from ways.catalog.config import Config
from ways.matching.match import Match
from ways.scripts import call_data, preparing
from ways.scripts.job import Job, Runner
from ways.scripts.variables import Occasion

MAX_FINDING = 2_000  # characters
_PARTIAL = "partial:"  # starts a line of stderr that is meant for the model
MAX_RUNS = 16  # of one way's script for one call


@dataclass
class Checked:
    findings: list[tuple[Match, str]] = field(
        default_factory=list
    )  # each with just the part that it is about
    notes: list[str] = field(default_factory=list)  # for the model: what was not checked
    notices: list[str] = field(default_factory=list)  # for the person


def run_all(matches: list[Match], occasion: Occasion, config: Config, run: Runner) -> Checked:
    """Each script runs once for each command or file that its way matched, and all run side by side."""
    checked = Checked()
    jobs: list[tuple[Match, Job]] = []
    for match in matches:
        jobs += _jobs(match, occasion, config, checked)
    results = run([job for _, job in jobs]) if jobs else []
    for (match, job), result in zip(jobs, results, strict=True):
        _read(match, job, result, checked)
    return checked


def _jobs(match: Match, occasion: Occasion, config: Config, checked: Checked) -> list[tuple[Match, Job]]:
    way, parts = match.way, match.parts()
    assert way.precheck
    jobs = []
    for command, file in parts[:MAX_RUNS]:
        trigger = call_data.of_part(occasion.event, command, file)
        prepared = preparing.prepare(way, way.precheck, occasion, config, trigger)
        if isinstance(prepared, Refusal):
            checked.notices.append(prepared.notice)
            return []
        part = replace(match, commands=(command,) if command else (), files=(file,) if file else ())
        jobs.append((part, prepared._replace(stdin=occasion.event.as_sent(file))))
    if len(parts) > MAX_RUNS:
        checked.notes.append(
            _unchecked(match, f"looked at only the first {MAX_RUNS} of {len(parts):,} matches")
        )
    return jobs


def _read(match: Match, job: Job, result: Result, checked: Checked) -> None:
    if text := preparing.printed(result):
        checked.findings.append((match, preparing.qualified(text[:MAX_FINDING], job)))
    if result.stderr.startswith(_PARTIAL):
        reason = result.stderr.removeprefix(_PARTIAL).partition("\n")[0].strip()[:200]
        checked.notes.append(f"Note: {match.way.base_id} checked this call only in part: {reason}")
        return
    said_no = result.code == 1 and not result.stderr.strip()  # as `grep -q ... && echo ...` does
    problem = preparing.failure(result, job)
    if problem and not said_no and not (text and result.code):
        assert match.way.precheck
        checked.notes.append(_unchecked(match, problem))
        checked.notices.append(preparing.notice(match.way.precheck, match.way, problem, result))


def _unchecked(match: Match, problem: str) -> str:
    return f"Note: the precheck of {match.way.base_id} could not finish for this call: it {problem}."
