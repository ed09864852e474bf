"""What a check may ask of the journal: whose a piece of work is, and whether there is a copy of it."""

from collections.abc import Collection
from enum import StrEnum

from ways.journal import copies
from ways.journal.notes import Notes
from ways.journal.versions import PERSON


class Whose(StrEnum):
    """Each reads well before "work"."""

    PERSON = "the user's"
    OTHER_AGENT = "another agent's"
    OWN_EARLIER = "your own earlier"
    OWN_THIS_TURN = "your own"


class Work:
    """As one agent sees it. With no journal, all of it is the person's and none is kept."""

    def __init__(self, notes: Notes | None = None, agent: str = "") -> None:
        self._notes = notes or Notes()
        self._agent = agent

    def of_file(self, real_path: str) -> Whose:
        """Of the changes in it that git does not have. A file that several have changed is the others'."""
        version = self._notes.files.get(real_path)
        return self._whose(version.owners, version.since) if version else Whose.PERSON

    def of_commit(self, commit: str) -> Whose:
        made = self._notes.commits.get(commit[:16])
        return self._whose(*made) if made else Whose.PERSON

    def has_touched(self, real_path: str) -> bool:
        version = self._notes.files.get(real_path)
        return version is not None and self._agent in version.owners

    def is_as_found(self, real_path: str, content: bytes) -> bool:
        """Whether this content takes back the agent's edits and nobody else's, as its own backup does."""
        return self._notes.found.get(real_path) == (self._agent, copies.name_of(content)[:16])

    def is_kept(self, real_path: str) -> bool:
        version = self._notes.files.get(real_path)
        return version is not None and version.is_kept

    def _whose(self, owners: Collection[str], since: float) -> Whose:
        if PERSON in owners:
            return Whose.PERSON
        if set(owners) != {self._agent}:
            return Whose.OTHER_AGENT
        turn_began = self._notes.turns.get(self._agent, 0)
        return Whose.OWN_THIS_TURN if since >= turn_began else Whose.OWN_EARLIER
