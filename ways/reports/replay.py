"""Playing a past session through the pipeline. No script runs, and its records live only in memory."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from ways.base import git
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog import layers
from ways.engine import budget, delivery
from ways.engine.delivery import Draft
from ways.engine.plan import Inputs, Plan
from ways.hosts.event import Event, Kind
from ways.hosts.history import Moment, Playback, Turn
from ways.matching import index, triggers
from ways.reports import dry_run
from ways.session import agents, lifecycle
from ways.session.record import Record
from ways.session.store import Store

_REWINDABLE_TURNS = 200
_SUBJECT_LENGTH = 100
_CHECKOUT_SECONDS = 300
Timing: TypeAlias = Literal["before", "after a read", "after"]  # the action, as the model meets the text


@dataclass(frozen=True)
class Arrival:
    way: str
    trigger: str
    chars: int
    holds: bool
    macro: bool  # whose output would add to `chars`


@dataclass
class TimelineEntry:
    """An event at which something would have arrived or been prechecked."""

    time: str
    turn: int
    agent: str  # empty for the main agent
    event: Kind
    subject: str  # the start of the prompt, command or path
    tokens: int  # context in use
    chars: int
    ways: list[Arrival]
    held: bool
    timing: Timing
    prechecks: list[str]


@dataclass
class Replayed:
    started: str = ""
    events: int = 0
    prompts: int = 0
    calls: int = 0
    subagents: int = 0
    compactions: int = 0
    main_contexts: int = 1
    rewinds: int = 0
    damaged_lines: int = 0
    chars: int = 0  # to all agents
    main_chars: int = 0
    timeline: list[TimelineEntry] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def keep_only(self, way: str) -> None:
        for step in self.timeline:
            step.ways = [arrival for arrival in step.ways if arrival.way == way]
            step.prechecks = [way_id for way_id in step.prechecks if way_id == way]
        self.timeline = [step for step in self.timeline if step.ways or step.prechecks]


class _Memory(Store):
    """Records that never reach the database."""

    def __init__(self) -> None:
        super().__init__()
        self.records: dict[str, Record] = {}

    def read(self, session: str, agent: str) -> Record:
        return self.records.setdefault(agent, Record())

    @contextmanager
    def edit(self, session: str, agent: str) -> Iterator[Record]:
        yield self.read(session, agent)


def play(playback: Playback) -> Replayed:
    player = _Player()
    for entry in playback.entries():
        if isinstance(entry, Turn):
            player.begin(entry)
        else:
            player.live_through(entry)
    return replace(player.result, damaged_lines=playback.damaged_lines)


class _Player:
    def __init__(self) -> None:
        self.result = Replayed()
        self._memory = _Memory()
        self._turn = 0
        self._after_turn: dict[int, Record] = {}

    def begin(self, turn: Turn) -> None:
        self._after_turn[self._turn] = deepcopy(self._memory.read("", ""))
        self._after_turn.pop(self._turn - _REWINDABLE_TURNS, None)
        if turn.follows != self._turn and turn.follows in self._after_turn:
            self._memory.records[""] = deepcopy(self._after_turn[turn.follows])
            self.result.rewinds += 1
        self._turn = turn.number

    def live_through(self, moment: Moment) -> None:
        event = moment.event
        self._count(moment)
        records, task = self._memory.records, agents.task_key(moment.launched_by)
        if event.kind == "agent-start" and task in records:  # what its task brought counts as shown to it
            records[event.agent.id] = records.pop(task)
        if event.context.fresh:  # done here, because the hook's own reset also clears folders on disk
            self._memory.read("", event.agent.id).ledger.empty(keep_counts=event.context.compacted)
        catalog = layers.load(event.project)
        not_fresh = replace(event, context=replace(event.context, fresh=False))
        record = lifecycle.begin(self._memory, not_fresh, index.of(catalog).has_checks)
        triggers.wait_for_embeddings(event, catalog)
        inputs = Inputs(event, catalog, record)
        inputs.window.set_to(moment.usage)
        plan, draft = dry_run.of_event(inputs)
        self._note(moment, plan, draft)
        if plan.holding:  # the call did run, so it is taken to be retried
            plan, draft = dry_run.of_event(inputs)
            self._note(moment, replace(plan, prechecks=[]), draft)
        if plan.task:
            self._note(moment, *dry_run.of_plan(plan.task))
            records[agents.task_key(event.call.id)] = plan.task.inputs.record

    def _count(self, moment: Moment) -> None:
        result, event = self.result, moment.event
        result.started = result.started or moment.time
        result.events += 1
        result.prompts += event.kind == "prompt"
        result.calls += event.kind == "pre"
        result.subagents += event.kind == "agent-start"
        result.compactions += event.context.compacted
        result.main_contexts += event.context.compacted and not event.agent.id

    def _note(self, moment: Moment, plan: Plan, draft: Draft) -> None:
        result, event = self.result, plan.inputs.event
        notices = [*plan.notices, budget.notice(plan)] if plan.over_budget else plan.notices
        result.notices += [notice for notice in notices if notice not in result.notices]
        ways = [Arrival(told.name, told.trigger, len(told.text), told.holds, False) for told in plan.told]
        for piece in draft.pieces:
            claim, has_macro = piece.claim, bool(piece.claim.way.scripts.macro)
            if piece.text or has_macro:
                name, trigger = claim.way.shown_id, claim.match.trigger
                ways.append(Arrival(name, trigger, len(piece.text), claim.holds, has_macro))
        held = any(arrival.holds for arrival in ways)
        chars = len(delivery.reply_for(plan, draft).context)
        if not ways and not chars and not plan.prechecks:
            return
        result.chars += chars
        if not event.agent.id:
            result.main_chars += chars
        step = TimelineEntry(
            time=moment.time,
            turn=self._turn,
            agent=event.agent.id,
            event=event.kind,
            subject=" ".join(_subject(event)[:_SUBJECT_LENGTH].split()),
            tokens=plan.inputs.window.used,
            chars=chars,
            ways=ways,
            held=held,
            timing="before" if held else _timing(event),
            prechecks=[match.way.way_id for match in plan.prechecks],
        )
        result.timeline.append(step)


def _timing(event: Event) -> Timing:
    """What a call brings reaches the model with the call's result. A read still comes before an edit."""
    if event.kind in ("start", "agent-start", "prompt") or (event.kind == "pre" and event.call.task):
        return "before"
    return "after a read" if event.only_reads_files else "after"


def _subject(event: Event) -> str:
    if event.files and event.call.tool:
        return f"{event.call.tool} {event.files[0].path.removeprefix(f'{event.project.root}/')}"
    return event.prompt or event.call.command or event.call.url or event.call.tool or event.context.source


@contextmanager
def copy_of(commit: str, project: Project) -> Iterator[Project]:
    """A throwaway copy of all a commit's files, since a way can include or depend on any of them."""
    with tempfile.TemporaryDirectory(prefix="ways-replay-") as scratch:
        root = Path(scratch).resolve() / project.root.name
        (root / ".claude").mkdir(parents=True)  # makes it a project
        env = {"GIT_INDEX_FILE": f"{root}.index"}
        for words in (("read-tree", "--", commit), ("checkout-index", "-af", f"--prefix={root}/")):
            done = git.run(project.checkout, *words, env=env, timeout=_CHECKOUT_SECONDS)
            if done.code != 0:
                raise WaysError(f"cannot read the commit {commit}: {done.stderr.strip()}")
        yield Project(root)
