"""A past session's transcripts to events: whose each row is, in which turn, and in which folder."""

import os
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ways.base.project import Project, project_around
from ways.hosts import registry
from ways.hosts.claude import launch
from ways.hosts.claude.history import agent_rows, archive
from ways.hosts.claude.history.agent_rows import AgentRows, Payload
from ways.hosts.claude.history.path_rewriter import PathRewriter
from ways.hosts.event import Event
from ways.hosts.fields import part, text
from ways.hosts.host import Usage

_REMEMBERED_ROWS = 100_000


class Moment(NamedTuple):
    event: Event
    time: str  # as the host recorded it
    usage: Usage | None  # of this agent's context, just then
    launched_by: str  # the call that gave this agent its task


class Turn(NamedTuple):
    """A turn of the main agent begins. It follows the one before it, unless the person has rewound."""

    number: int  # from 1
    follows: int


Entry: TypeAlias = Moment | Turn


class Playback:
    """The events that the hook would have had, if the session had been in this project."""

    def __init__(self, path: Path, project: Project, on_read: archive.OnRead) -> None:
        self.damaged_lines = 0
        self._path = path
        self._root = project.root
        self._on_read = on_read
        self._environment = {"CLAUDE_CONTEXT_WINDOW": os.environ.get("CLAUDE_CONTEXT_WINDOW", "")}
        self._rewriter: PathRewriter | None = None

        self._main = AgentRows()
        self._turn = 0
        self._turn_of_row: OrderedDict[str, int] = OrderedDict()
        self._compacted_in = 0  # the turn; a row that names an earlier one follows what a compaction kept

        self._agent_files = archive.of_subagents(path)
        self._unplayed = {agent: launch.about_agent(file) for agent, file in self._agent_files.items()}
        self._agent_of_call = {text(about, "toolUseId"): agent for agent, about in self._unplayed.items()}
        self._inline_agents: dict[str, AgentRows] = {}
        self._last_task = ""

    def entries(self) -> Iterator[Entry]:
        for row in self._rows(self._path):
            uuid = text(row, "uuid")
            if uuid not in self._turn_of_row:  # resuming can write a row again
                yield from self._row(row)
                self._remember(uuid)
        yield from self._moments(self._main, self._main.end_of_turn())
        for agent in list(self._unplayed):
            yield from self._agent_in_own_file(agent, "")

    def _rows(self, path: Path) -> Iterator[dict[str, Any]]:
        for row in archive.rows(path, self._on_read):
            if row:
                yield row
            else:
                self.damaged_lines += 1

    def _remember(self, uuid: str) -> None:
        if uuid:
            self._turn_of_row[uuid] = self._turn
        if len(self._turn_of_row) > _REMEMBERED_ROWS:
            self._turn_of_row.popitem(last=False)

    def _row(self, row: dict[str, Any]) -> Iterator[Entry]:
        progress = part(row, "data")
        if progress.get("type") == "agent_progress":
            own_row = {"cwd": row.get("cwd"), **part(progress, "message")}
            yield from self._inline_agent(text(progress, "agentId"), text(row, "parentToolUseID"), own_row)
            return
        if row.get("isSidechain"):
            yield from self._inline_agent(text(row, "agentId"), self._last_task, row)
            return
        if agent_rows.starts_turn(row):
            yield from self._moments(self._main, self._main.end_of_turn())
            follows = self._turn_before(row)
            self._turn += 1
            # The session's start comes before its first turn, and no rewind undoes it.
            yield from self._moments(self._main, self._main.start(row))
            yield Turn(self._turn, follows)
        if row.get("subtype") == "compact_boundary":
            self._compacted_in = self._turn
        yield from self._moments(self._main, self._main.payloads(row))

    def _turn_before(self, row: dict[str, Any]) -> int:
        turn = self._turn_of_row.get(text(row, "parentUuid"), self._turn)
        if "parentUuid" in row and row["parentUuid"] is None:
            turn = 0
        return turn if turn >= self._compacted_in else self._turn

    def _inline_agent(self, agent: str, call: str, row: dict[str, Any]) -> Iterator[Entry]:
        """Some clients put a subagent's rows among its parent's."""
        agent = agent or call or "subagent"
        if agent not in self._agent_files:
            reader = self._inline_agents.setdefault(agent, AgentRows(agent, call))
            self._agent_of_call.setdefault(call, agent)
            yield from self._moments(reader, reader.payloads(row))

    def _agent_in_own_file(self, agent: str, call: str) -> Iterator[Entry]:
        if agent not in self._unplayed:
            return
        reader = AgentRows(agent, call, text(self._unplayed.pop(agent), "agentType"))
        for row in self._rows(self._agent_files[agent]):
            yield from self._moments(reader, reader.payloads(row))
        yield from self._moments(reader, reader.end_of_turn())

    def _moments(self, reader: AgentRows, payloads: Iterable[Payload]) -> Iterator[Entry]:
        for fields in payloads:
            event = registry.DEFAULT.parse(self._as_sent(reader, fields), self._environment)
            if not event:
                continue
            if event.kind == "prompt":
                event = replace(event, previous_reply=reader.reply)
            if event.call.task and event.kind != "pre":
                ended = self._inline_agents.get(self._agent_of_call.get(event.call.id, ""))
                if ended:
                    yield from self._moments(ended, ended.end_of_turn())
            yield Moment(event, reader.time, reader.usage, reader.launched_by)
            if event.call.task:
                self._last_task = event.call.id
                agent = text(fields.get("tool_response"), "agentId") or self._agent_of_call.get(event.call.id)
                yield from self._agent_in_own_file(agent or "", event.call.id)

    def _as_sent(self, reader: AgentRows, fields: Payload) -> Payload:
        if not self._rewriter:
            self._rewriter = PathRewriter(reader.cwd, self._root)
            self._environment["CLAUDE_PROJECT_DIR"] = self._start_folder(self._rewriter.applied(reader.cwd))
        sent = self._rewriter.applied({**fields, "cwd": reader.cwd})
        if not os.path.isabs(sent["cwd"]):
            sent["cwd"] = str(self._root)
        sent["session_id"] = "replay"  # so that nothing of the real session is touched
        sent["prompt_id"] = f"turn-{self._turn}"
        if reader.agent:
            sent["agent_id"] = reader.agent
            sent["agent_type"] = reader.agent_type
        return dict(sent)

    def _start_folder(self, folder: str) -> str:
        if os.path.isabs(folder) and "\0" not in folder and project_around(Path(folder)).root == self._root:
            return folder
        return str(self._root)
