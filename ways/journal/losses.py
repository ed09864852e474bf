"""Which of a call's changes destroyed work that is now nowhere else."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ways.journal import copies, repository, survival, versions
from ways.journal.notes import Notes, Span
from ways.journal.repository import STASH, Tips
from ways.journal.versions import PERSON, Version, Versions

_MOST_COMPARED = 100  # files, or pairs of them
_MOVED_SHARE = 0.9  # of its words, which make another file the same work
_MAIN_LINES = ("main", "master", "trunk", "HEAD")


@dataclass(frozen=True)
class LostTip:
    checkout: str
    name: str  # of the ref
    commit: str
    count: int  # of the commits that no ref reaches any more
    owners: list[str]


@dataclass
class Lost:
    files: Versions = field(default_factory=dict)
    staged: Versions = field(default_factory=dict)
    tips: list[LostTip] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.files or self.staged or self.tips)


def in_span(notes: Notes, span: Span, shares: Mapping[str, float]) -> Lost:
    """`shares` says, for the files that the call names, how much of their work an edit would leave."""
    inquiry = _Inquiry(notes, span)
    others = [] if span.is_plain else notes.company_of(span)

    def is_ours(path: str) -> bool:
        if span.names(path):
            return True
        return not span.is_plain and not any(other.names(path) for other in others)

    files = {path: version for path, version in span.files.items() if is_ours(path)}
    lost = Lost(inquiry.lost(files, shares))
    if not span.is_plain:
        unstaged = {path: old for path, old in span.staged.items() if path not in notes.staged}
        lost.staged = inquiry.lost(unstaged, {})
        lost.tips = [tip for top, before in span.tips.items() for tip in _lost_tips(notes, top, before)]
    return lost


class _Inquiry:
    def __init__(self, notes: Notes, span: Span) -> None:
        self._notes = notes
        self._span = span

    def lost(self, before: Versions, shares: Mapping[str, float]) -> Versions:
        """The cheap tests come first, and git is asked once about the files that fail them."""
        suspects = {}
        for path, version in before.items():
            share, now = shares.get(path, survival.MOST), self._notes.files.get(path)
            if now and now.size and not share:
                continue
            work = copies.get(version.copy) if version.is_kept else None
            if not self._is_still_there(path, version, work, share):
                suspects[path] = work
        by_checkout: dict[str, list[str]] = {}
        for path in suspects:
            inside = [top for top in self._notes.tips if path.startswith(f"{top}/")]
            by_checkout.setdefault(max(inside, key=len, default=""), []).append(path)
        lost = {}
        for top, paths in by_checkout.items():
            commits = self._commits(top)
            names = [_in(commit, top, path) for path in paths for commit in commits]
            in_git = repository.contents(top, names)
            for path in paths:
                texts = [in_git.get(_in(commit, top, path)) for commit in commits]
                if self._is_lost(path, before[path], suspects[path], texts, shares.get(path, survival.MOST)):
                    lost[path] = before[path]
        return lost

    def _is_still_there(self, path: str, version: Version, work: bytes | None, share: float) -> bool:
        now = versions.of(path)
        if not now:
            return False
        if work is None:  # only its size can tell
            return now.size >= version.size * share
        text = versions.content_of(path)
        return text is None or text.startswith(work)

    def _commits(self, top: str) -> list[str]:
        """What HEAD was, then the index, and then each commit that is new, with a stash's other parents."""
        if not top:
            return []
        now = self._notes.tips[top]
        before = self._span.tips.get(top, now)
        new = repository.commits(top, now.values(), before.values(), "-n20") if before != now else []
        return [before.get("HEAD", "none"), "", *new]

    def _is_lost(
        self, path: str, version: Version, work: bytes | None, in_git: list[bytes | None], share: float
    ) -> bool:
        base, *saved = in_git or [None]
        if (staged := self._span.staged.get(path)) and staged.copy != version.copy:
            base = copies.get(staged.copy) or base  # the staged part is judged by itself
        if work is None:
            is_saved = any(text is not None and len(text) == version.size for text in in_git)
        else:
            texts = [text for text in (versions.content_of(path), *saved) if text is not None]
            survives = (survival.survives(work, base or b"", text, share) for text in texts)
            is_saved = work in (b"", base) or any(survives)
        if is_saved:
            return False
        if other := self._found_elsewhere(path, version, work, base or b""):
            self._notes.set_owners(other, {*version.owners, *self._notes.files[other].owners})
            return False
        self._notes.set_owners(path, [self._span.agent])  # of whatever has taken its place
        return True

    def _found_elsewhere(self, path: str, version: Version, work: bytes | None, base: bytes) -> str | None:
        """Copied, moved, moved and then edited, or put in a patch or an archive."""
        if work is not None and self._by_copy.get(version.copy, path) != path:
            return self._by_copy[version.copy]
        if moved := self._by_inode.get((version.inode, version.size)):
            is_same = work is None or versions.content_of(moved) == work
            if moved != path and is_same:
                return moved
        for other, text in self._new_texts.items():
            if other != path and work and (work in text or survival.survives(work, base, text, _MOVED_SHARE)):
                return other
        return None

    @cached_property
    def _by_copy(self) -> dict[str, str]:
        self._notes.keep()
        return {version.copy: path for path, version in self._notes.files.items()}

    @cached_property
    def _by_inode(self) -> dict[tuple[int, int], str]:
        return {(now.inode, now.size): path for path, now in self._notes.files.items()}

    @cached_property
    def _new_texts(self) -> dict[str, bytes]:
        """Of the files that the call wrote, if those are few."""
        new = [path for path, now in self._notes.files.items() if now.time >= self._span.start]
        if len(new) * len(self._span.files) > _MOST_COMPARED:
            return {}
        return {path: _unzipped(versions.content_of(path) or b"") for path in new}


def _unzipped(content: bytes) -> bytes:
    try:
        return zlib.decompressobj(wbits=zlib.MAX_WBITS | 16).decompress(content, copies.MAX_FILE)
    except zlib.error:
        return content


def _in(commit: str, top: str, path: str) -> str:
    return f"{commit}:./{path.removeprefix(f'{top}/')}"


def _lost_tips(notes: Notes, top: str, before: Tips) -> list[LostTip]:
    now = notes.tips.get(top, {})
    if not now:  # the repository itself has gone
        return []
    lost: dict[str, LostTip] = {}
    for name, tip in sorted(before.items(), key=lambda item: item[0] == "HEAD"):
        if now.get(name) == tip or tip in lost:
            continue
        rows = repository.commits(top, [tip], now.values(), "--boundary", "--not", "--tags")
        gone = [row for row in rows if not row.startswith("-")]
        base = next((row[1:] for row in rows if row.startswith("-")), "none")
        kept_in = [now[ref] for ref in now if before.get(ref) != now[ref] or ref.endswith(_MAIN_LINES)]
        trees = [tip, f"{tip}^3"] if name.startswith(STASH) else [tip]
        if gone and not _lives_on(top, trees, gone, base, kept_in):
            owners = {owner for commit in gone for owner in notes.commits.get(commit[:16], ([PERSON], 0))[0]}
            lost[tip] = LostTip(top, name, tip, 1 if name.startswith(STASH) else len(gone), sorted(owners))
    return list(lost.values())


def _lives_on(top: str, trees: list[str], gone: list[str], base: str, kept_in: list[str]) -> bool:
    """Whether these commits' work is in the files or in other commits, as after an amend or a squash."""
    paths = [f"{top}/{name}" for name in repository.changed_by(top, gone)[:_MOST_COMPARED]]
    others = list(dict.fromkeys(kept_in))[:10]
    names = [_in(commit, top, path) for path in paths for commit in (*trees, base, *others)]
    texts = repository.contents(top, names)
    for path in paths:
        old = texts.get(_in(base, top, path), b"")
        present = [versions.content_of(path), *(texts.get(_in(one, top, path)) for one in others)]
        for work in filter(None, (texts.get(_in(tree, top, path)) for tree in trees)):
            if work != old and not any(text and survival.survives(work, old, text) for text in present):
                return False
    return True
