"""Show what your ways would have done in past sessions.

It plays transcripts through the hook's pipeline with today's ways, as if they had been recorded in
this project. No script runs and nothing is recorded, so the cost leaves out what macros would print.
"""

import argparse
from dataclasses import asdict, astuple
from pathlib import Path

from tqdm import tqdm

from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.project import Project, current_project
from ways.catalog import layers
from ways.cli import output
from ways.hosts import registry
from ways.matching.meaning import model
from ways.reports import replay, replay_totals
from ways.reports.replay import Replayed, TimelineEntry
from ways.reports.replay_totals import Spread, Totals

EXAMPLE = """\
ways replay
ways replay 3f2a9c1e
ways replay ~/transcripts --json"""
_SUBJECT_WIDTH = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "transcripts",
        metavar="TRANSCRIPT",
        nargs="*",
        help="a file, a folder or a session's id (default: this project's sessions)",
    )
    parser.add_argument("--timeline", action="store_true", help="list each arrival, however many sessions")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = current_project()
    catalog = layers.load(project)
    sessions, notes = _play(_chosen(args.transcripts, project), project)
    if not sessions:
        output.warn(notes)
        raise WaysError("there is no session to replay")
    totals = replay_totals.add_up(list(sessions.values()), catalog)
    notes += map(str, catalog.problems)
    works, message = model.status(catalog.config.model)
    if catalog.config.semantic and not works:
        notes.append(f"model: {message}")
    notes = list(dict.fromkeys(notes))
    if args.json:
        listed = [{"transcript": path, **asdict(session)} for path, session in sessions.items()]
        output.print_json({**asdict(totals), "sessions": listed, "notes": notes})
        return 0
    if args.timeline or len(sessions) == 1:
        for path, session in sessions.items():
            _print_timeline(path, session)
    else:
        _print_sessions(sessions)
    _print_totals(totals, list(sessions.values()))
    output.warn(notes)
    return 0


def _chosen(names: list[str], project: Project) -> dict[Path, int]:
    chosen: dict[Path, int] = {}
    for name in names or [""]:
        for path, size in registry.DEFAULT.history.recordings(project, name).items():
            chosen[path.absolute()] = size
    if not chosen:
        where = places.pretty(project.root)
        raise WaysError(f"no past session was started in {where}; name a transcript, or a folder of them")
    return chosen


def _play(sizes: dict[Path, int], project: Project) -> tuple[dict[Path, Replayed], list[str]]:
    sessions = {}
    notes = []
    # With disable=None the bar is drawn only on a terminal.
    with tqdm(
        total=sum(sizes.values()), desc="Replaying", unit="B", unit_scale=True, leave=False, disable=None
    ) as bar:
        for path in sizes:
            name = places.pretty(path)
            try:
                session = replay.play(registry.DEFAULT.history.play_back(path, project, bar.update))
            except OSError as error:
                notes.append(f"{name}: {files.cause(error)}")
                continue
            if not session.events:
                notes.append(f"{name} holds no Claude Code conversation")
                continue
            if session.damaged_lines:
                notes.append(f"{name}: skipped {output.count(session.damaged_lines, 'unreadable line')}")
            notes += session.notices
            sessions[path] = session
    return sessions, notes


def _print_timeline(path: Path, session: Replayed) -> None:
    output.say(f"{output.paint(path.stem, 'bold')}  {session.started[:10]}")
    rows = []
    for step in session.timeline:
        event = f"{step.event} (subagent)" if step.agent else step.event
        for outcome in _outcomes(step):
            rows.append([str(step.turn), step.time[11:19], event, *outcome, step.subject[:_SUBJECT_WIDTH]])
    if rows:
        output.table(rows, ["turn", "UTC", "event", "way", "does", "chars", "on"])
    output.say()


def _outcomes(step: TimelineEntry) -> list[list[str]]:
    outcomes = []
    for arrival in step.ways:
        does = output.paint("holds", "yellow") if arrival.holds else "arrives"
        cost = f"{arrival.chars:,} + macro" if arrival.macro else f"{arrival.chars:,}"
        outcomes.append([arrival.way.removeprefix("_"), does, cost])
    return outcomes + [[way_id, "prechecks", ""] for way_id in step.prechecks]


def _print_sessions(sessions: dict[Path, Replayed]) -> None:
    rows = []
    for path, session in sessions.items():
        showings = sum(len(step.ways) for step in session.timeline)
        held = sum(step.held for step in session.timeline)
        prechecked = sum(bool(step.prechecks) for step in session.timeline)
        numbers = (session.prompts, session.calls, showings, session.chars, held, prechecked)
        rows.append([path.stem, session.started[:10], *(f"{number:,}" for number in numbers)])
    output.table(rows, ["session", "date", "prompts", "calls", "showings", "chars", "held", "prechecked"])
    output.say()


def _print_totals(totals: Totals, sessions: list[Replayed]) -> None:
    if totals.ways:
        rows = [
            [total.way.removeprefix("_"), *(f"{number:,}" for number in astuple(total)[1:])]
            for total in totals.ways
        ]
        output.table(rows, ["way", "sessions", "showings", "chars", "holds", "prechecks"])
        output.say()
    if totals.never:
        output.say(f"Would never have come: {', '.join(totals.never)}")
    if totals.undecided:
        output.say(f"Only if their postcheck had asked: {', '.join(totals.undecided)}")
    prompts = output.count(sum(session.prompts for session in sessions), "prompt")
    calls = output.count(sum(session.calls for session in sessions), "call")
    output.say(f"{output.count(len(sessions), 'session')}, {prompts}, {calls}.")
    output.say(f"Characters a session, without macro output: {_spread(totals.chars)}.")
    if totals.main_chars != totals.chars:
        output.say(f"To the main agent alone: {_spread(totals.main_chars)}.")


def _spread(spread: Spread) -> str:
    return f"median {spread.median:,}, 90th percentile {spread.p90:,}, most {spread.most:,}"
