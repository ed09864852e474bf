"""Putting a call to the person, when what it would do cannot be undone."""

from dataclasses import dataclass
from enum import Enum, auto

from ways.hosts.event import Event
from ways.session import holds
from ways.session.findings import Loss, Report
from ways.session.ledger import Ledger

_LONGEST = 1_500  # characters of all the findings in one dialog


class Route(Enum):
    """How a question reaches the person. The last two refuse the call."""

    DIALOG = auto()  # the host asks them
    ANSWERED = auto()  # it went by chat, and they have written since
    CHAT = auto()  # the model has to ask them
    NOBODY = auto()


_INSTEAD = {
    Route.CHAT: (
        "Only the user can allow this. Do not retry it or work around it: ask them, and end your turn. "
        "If they agree, run the same call again."
    ),
    Route.NOBODY: (
        "Only the user can allow this, and they cannot be asked from here. "
        "Do not retry it or work around it: say in your answer what you wanted to run."
    ),
}


@dataclass(frozen=True)
class Question:
    route: Route
    key: str  # of the call and its stakes, so that an answer covers nothing else
    about: tuple[Report, ...]

    @property
    def refuses(self) -> bool:
        return self.route in _INSTEAD

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(finding.name for finding in self.about))

    @property
    def reason(self) -> str:
        """Of the refusal."""
        return f"{holds.reason(self.names, self.about[0].text).rstrip('.')}. {_INSTEAD[self.route]}"

    @property
    def text(self) -> str:
        """For the dialog."""
        texts = dict.fromkeys(f"{finding.name}: {finding.text.strip()}" for finding in self.about)
        share = _LONGEST // len(texts)
        return "\n".join(text if len(text) <= share else f"{text[:share]}..." for text in texts)


def of(found: list[Report], event: Event, ledger: Ledger, may_ask: bool) -> Question | None:
    """Whether the agent has been told of these findings makes no difference."""
    about = [finding for finding in found if finding.holds and finding.loss != Loss.RECOVERABLE]
    is_attended = bool(about) and may_ask and event.host.launch.is_attended(event)
    if not is_attended:
        about = [finding for finding in about if finding.loss == Loss.FORBIDDEN]
    if not about:
        return None
    key = " ".join(sorted({holds.call_digest(event), *(finding.key for finding in about)}))
    if event.host.has_dialog:
        route = Route.DIALOG if is_attended else Route.NOBODY
    elif not may_ask or event.agent.id:  # the person does not write to a subagent
        route = Route.NOBODY
    else:
        route = Route.ANSWERED if key in ledger.answered else Route.CHAT
    return Question(route, key, tuple(about))
