"""The output of the core's own macro, worked out without starting bash and a second `ways`."""

from dataclasses import replace
from pathlib import Path

from ways.base import files
from ways.base.errors import WaysError
from ways.base.project import Project
from ways.catalog import layers
from ways.catalog.trigger import Trigger
from ways.catalog.way import CORE_ID
from ways.engine import table
from ways.scripts.outputs import Output
from ways.session.claims import Claim

_ONLY_THE_TABLE = ["exec ways show table"]


def known_outputs(claims: list[Claim], project: Project) -> dict[str, Output]:
    """By way id. `ways show core` still runs the macro, because `--env` reports on that run."""
    for claim in claims:
        way = claim.way
        is_sent_core = way.id == CORE_ID and claim.match.trigger != Trigger.SHOW
        if (
            is_sent_core
            and way.scripts.macro
            and way.scripts.macro_file
            and _commands_in(way.scripts.macro_file) == _ONLY_THE_TABLE
        ):
            at_root = replace(project, nested=(), cwd=project.checkout)  # where the macro would run
            return {CORE_ID: Output(table.of(layers.load(at_root)), "ok")}
    return {}


def _commands_in(script: Path) -> list[str]:
    try:
        lines = files.read_text(script).split("\n")
    except (OSError, WaysError):
        return []
    return [line for line in lines if line and not line.startswith("#")]
