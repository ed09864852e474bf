"""What a check has found so far, and the finding that this makes."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from ways.checks import repository, wording
from ways.checks.call import Call, CutShort
from ways.checks.repository import Commit
from ways.journal.whose import Whose
from ways.session.findings import Finding, Loss


@dataclass
class Tally:
    call: Call
    lines: list[str] = field(default_factory=list)
    stakes: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # why more may be at stake
    loss: Loss = Loss.RECOVERABLE
    has_unknown: bool = False  # so the same call may put something else at stake next time

    def add(self, line: str, stakes: Iterable[str], loss: Loss = Loss.RECOVERABLE) -> None:
        self.lines.append(line)
        self.stakes += stakes
        self.loss = max(self.loss, loss, key=list(Loss).index)

    def add_files(self, headline: str, paths: Collection[str], loss: Loss = Loss.RECOVERABLE) -> None:
        if paths:
            self.add(f"{headline}: {wording.listed(self.call.shown(sorted(paths)))}", paths, loss)

    def add_commits(
        self, headline: str, commits: Collection[Commit], loss: Loss = Loss.RECOVERABLE, remote: str = ""
    ) -> None:
        if commits:
            labels = wording.listed([commit.label for commit in commits], 5)
            place = remote or repository.top_of(self.call.command.folder or "/")
            stakes = [f"commit {commit.id} in {place}" for commit in commits]
            self.add(f"{headline}: {labels}", stakes, loss)

    def add_lost_files(self, effect: str, paths: Iterable[str], is_named: Callable[[str], bool]) -> None:
        """`effect` reads well before "work", as in "`rm` would delete"."""
        by_owner: dict[Whose, list[str]] = {}
        for path in dict.fromkeys(paths):
            whose = self.call.work.of_file(path)
            if not _is_free(whose, whose is Whose.OWN_EARLIER and is_named(path)):
                by_owner.setdefault(whose, []).append(path)
        for whose, lost in by_owner.items():
            loss = Loss.RECOVERABLE if all(map(self.call.work.is_kept, lost)) else Loss.FINAL
            self.add_files(f"{effect} {whose} work that git cannot restore", lost, loss)

    def owed(self, commits: Iterable[Commit], are_named: bool) -> list[Commit]:
        """Those that the agent may not drop without a word."""
        return [one for one in commits if not _is_free(self.call.work.of_commit(one.id), are_named)]

    def add_lost_commits(
        self, effect: str, what: str, commits: list[Commit], loss: Loss = Loss.RECOVERABLE
    ) -> None:
        for whose in Whose:
            lost = [commit for commit in commits if self.call.work.of_commit(commit.id) is whose]
            self.add_commits(f"{effect} {whose} {what}", lost, loss)

    def add_unknown(self, line: str) -> None:
        self.add(line, [f"unknown in {self.call.event.call.command}"])
        self.has_unknown = True


def _is_free(whose: Whose, is_named: bool) -> bool:
    return whose is Whose.OWN_THIS_TURN or (whose is Whose.OWN_EARLIER and is_named)


def finding(looks: Iterable[Callable[[Tally], None]], call: Call) -> Finding | None:
    """What has been found stands when a limit stops the rest."""
    tally = Tally(call)
    try:
        for look in looks:
            look(tally)
    except CutShort as limit:
        tally.gaps.append(str(limit))
    gaps = "; it ".join(dict.fromkeys(tally.gaps))
    if gaps and not tally.lines:
        raise CutShort(gaps)
    if gaps:
        tally.lines.append(f"The check was partial: it {gaps}.")
    text = "\n".join(dict.fromkeys(tally.lines))
    return Finding(text, tuple(tally.stakes), bool(gaps) or tally.has_unknown, tally.loss) if text else None
