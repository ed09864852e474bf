"""The labelled real turns, and how well a set of fires serves them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fitting import transcripts
from fitting.samples import DATA, bundled_ways
from ways.authoring.labels import NONE, LabelledPrompt
from ways.authoring.routing import RoutedPrompt
from ways.catalog.trigger import Trigger
from ways.matching import request

# Repositories are left out a fold at a time. All that are not named here make up fold 0.
FOLDS = 4
_FOLD_OF = {"entireio/cli": 1, "AmbidextrousCoatie/league_analyzer": 2, "daviswhitehead/chef-chopsky": 3}


@dataclass(frozen=True)
class RealTurn:
    row: LabelledPrompt  # after a yes, its prompt is what the agent offered
    repository: str
    reports_failure: bool

    @property
    def fold(self) -> int:
        return _FOLD_OF.get(self.repository, 0)


@dataclass(frozen=True)
class Quality:
    recall: float
    precision: float  # the share of fires that are the label, also fine, or an ancestor of either
    topic_recall: float  # of the ways that have no `trigger: failure`

    def __str__(self) -> str:
        return f"recall {self.recall:.3f}, precision {self.precision:.3f}, on topics {self.topic_recall:.3f}"


@cache
def failure_ways() -> tuple[str, ...]:
    return tuple(way.id for way in bundled_ways() if way.triggers.named == Trigger.FAILURE)


def load(clones: Path) -> list[RealTurn]:
    ids = {way.id.rpartition("/")[2]: way.id for way in bundled_ways()} | {NONE: NONE}
    turns = []
    for line in (DATA / "real-turns.jsonl").read_text().splitlines():
        file = json.loads(line)
        said = transcripts.read(clones, file["repository"], file["blob"])
        for labels in file["turns"]:
            expected = ids[labels.get("label", NONE)]
            fine = [ids[name] for name in (*labels.get("fine", ()), labels.get("second")) if name]
            row = LabelledPrompt(_asked(said[labels["at"]]), expected, tuple(fine))
            turns.append(RealTurn(row, file["repository"], labels.get("broken", False)))
    return turns


def _asked(turn: transcripts.Turn) -> str:
    if request.is_assent(turn.prompt):
        return request.accepted(turn.prompt, turn.previous_reply) or turn.prompt
    return turn.prompt


def quality(outcomes: Sequence[RoutedPrompt]) -> Quality:
    on_failure = failure_ways()
    needy = [outcome for outcome in outcomes if outcome.row.expected != NONE]
    topical = [outcome for outcome in needy if outcome.row.expected not in on_failure]
    fires = sum(len(outcome.fired) for outcome in outcomes)
    strays = sum(len(outcome.strays) for outcome in outcomes)
    return Quality(_recall(needy), 1 - strays / max(fires, 1), _recall(topical))


def _recall(outcomes: Sequence[RoutedPrompt]) -> float:
    return sum(not outcome.missed for outcome in outcomes) / max(len(outcomes), 1)
