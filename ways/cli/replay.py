"""Show what your ways would have done in past sessions.

It plays transcripts through the hook's pipeline with today's ways, as if they had been recorded in
this project. No script runs and nothing is recorded, so the cost leaves out what macros would print.
"""

import argparse
from collections import Counter
from dataclasses import asdict, astuple
from pathlib import Path

from tqdm import tqdm

from ways.base import files, places
from ways.base.errors import WaysError
from ways.base.project import Project, current_project
from ways.catalog import layers
from ways.cli import output
from ways.hosts import history
from ways.matching.meaning import model
from ways.reports import replay, replay_totals
from ways.reports.replay import Replayed
from ways.reports.replay_totals import Spread, Totals, WayTotal

EXAMPLE = """\
ways replay
ways replay 3f2a9c1e
ways replay --way db/migrations
ways replay --against main
ways replay ~/transcripts --json"""
_SUBJECT_WIDTH = 80
_WAY_COLUMNS = ("way", "sessions", "showings", "chars", "holds", "prechecks")


def configure(parser: argparse.ArgumentParser) -> None:
    about = "a file, a folder or a session's id (default: this project's sessions)"
    parser.add_argument("transcripts", metavar="TRANSCRIPT", nargs="*", help=about)
    parser.add_argument("--timeline", action="store_true", help="list each arrival, however many sessions")
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--way", metavar="ID", help="list the moments at which this way comes")
    view.add_argument("--against", metavar="COMMIT", help="compare with that commit's ways and rule files")
    output.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = current_project()
    catalog = layers.load(project)
    chosen = history.recordings(project, args.transcripts)
    if not chosen:
        where = places.pretty(project.root)
        raise WaysError(f"no past session was started in {where}; name a transcript, or a folder of them")
    earlier = None
    if args.against:
        with replay.copy_of(args.against, project) as copy:
            _, earlier, _ = _play(chosen, copy)
    sessions, totals, notes = _play(chosen, project)
    if args.way:
        if args.way not in (*(total.way for total in totals.ways), *totals.never, *totals.undecided):
            raise WaysError(f"no way that is on has the id {args.way}; `ways list` shows them")
        for session in sessions.values():
            session.keep_only(args.way)
    notes += map(str, catalog.problems)
    works, message = model.status(catalog.config.model)
    if catalog.config.semantic and not works:
        notes.append(f"model: {message}")
    notes = list(dict.fromkeys(notes))
    if args.json:
        listed = [{"transcript": path, **asdict(session)} for path, session in sessions.items()]
        against = asdict(earlier) if earlier else None
        output.print_json({**asdict(totals), "against": against, "sessions": listed, "notes": notes})
        return 0
    if args.way:
        _print_moments(args.way, sessions)
    elif earlier:
        _print_comparison(args.against, earlier, totals)
    else:
        if args.timeline or len(sessions) == 1:
            for path, session in sessions.items():
                _print_timeline(path, session)
        else:
            _print_sessions(sessions)
        _print_totals(totals, list(sessions.values()))
    output.warn(notes)
    return 0


def _play(sizes: dict[Path, int], project: Project) -> tuple[dict[Path, Replayed], Totals, list[str]]:
    sessions = {}
    notes = []
    size = sum(sizes.values())
    # With disable=None the bar is drawn only on a terminal.
    with tqdm(total=size, desc="Replaying", unit="B", unit_scale=True, leave=False, disable=None) as bar:
        for path in sizes:
            name = places.pretty(path)
            try:
                session = replay.play(history.Playback(path, project, bar.update))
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
    if not sessions:
        output.warn(notes)
        raise WaysError("there is no session to replay")
    return sessions, replay_totals.add_up(sessions.values(), layers.load(project)), notes


def _print_moments(way: str, sessions: dict[Path, Replayed]) -> None:
    reached = {path: session for path, session in sessions.items() if session.timeline}
    for path, session in reached.items():
        _print_timeline(path, session)
    came = Counter(step.timing for session in reached.values() for step in session.timeline if step.ways)
    output.say(
        f"{way}: in {len(reached)} of {output.count(len(sessions), 'session')}; "
        f"{came['before']} before the action, {came['after a read']} after a read, "
        f"{came['after']} after the action."
    )


def _print_comparison(commit: str, earlier: Totals, now: Totals) -> None:
    before, after = ({total.way: total for total in totals.ways} for totals in (earlier, now))
    rows = []
    for way in sorted({*before, *after}):
        old, new = (_way_row(side.get(way, WayTotal(way))) for side in (before, after))
        if old != new:
            rows.append([old[0], *map("{} -> {}".format, old[1:], new[1:])])
    if rows:
        output.table(rows, _WAY_COLUMNS)
    else:
        output.say("Every way comes as often, and at the same cost.")
    output.say()
    output.say(f"At {commit}: {_context_cost(earlier)}.")
    output.say(f"Now: {_context_cost(now)}.")
    if earlier.in_context:
        output.say(f"That is {now.in_context / earlier.in_context:.0%} of the text.")


def _context_cost(totals: Totals) -> str:
    return (
        f"{totals.always_loaded:,} always loaded + {totals.per_context:,} from ways"
        f" = {totals.in_context:,} characters in an average context"
    )


def _print_timeline(path: Path, session: Replayed) -> None:
    output.say(f"{output.paint(path.stem, 'bold')}  {session.started[:10]}")
    rows = []
    for step in session.timeline:
        event = f"{step.event} (subagent)" if step.agent else step.event
        when, subject = [str(step.turn), step.time[11:19], event], step.subject[:_SUBJECT_WIDTH]
        for arrival in step.ways:
            does = output.paint("holds", "yellow") if arrival.holds else f"arrives {step.timing}"
            cost = f"{arrival.chars:,} + macro" if arrival.macro else f"{arrival.chars:,}"
            rows.append([*when, arrival.way.removeprefix("_"), does, cost, subject])
        rows += [[*when, way_id, "prechecks", "", subject] for way_id in step.prechecks]
    if rows:
        output.table(rows, ["turn", "UTC", "event", "way", "does", "chars", "on"], elastic=6)
    output.say()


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
        output.table(map(_way_row, totals.ways), _WAY_COLUMNS)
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
    output.say(f"With the project's rule files: {_context_cost(totals)}.")


def _way_row(total: WayTotal) -> list[str]:
    return [total.way.removeprefix("_"), *(f"{number:,}" for number in astuple(total)[1:])]


def _spread(spread: Spread) -> str:
    return f"median {spread.median:,}, 90th percentile {spread.p90:,}, most {spread.most:,}"
