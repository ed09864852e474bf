"""Which of a call's changes destroyed work that is now nowhere else."""

import glob
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from io import BytesIO
from typing import NamedTuple

from ways.journal import copies, repository, survival, versions
from ways.journal.notes import Notes, Span
from ways.journal.repository import STASH
from ways.journal.undo import LostTip
from ways.journal.versions import PERSON, Version, Versions
from ways.journal.whose import Work

_MOST_COMPARED = 100  # files, or pairs of them
_MOST_NEW = 500  # files of one call, in which lost work is looked for
_MOVED_SHARE = 0.9  # of its words, which make another file the same work
_MAIN_LINES = ("main", "master", "trunk", "HEAD")


class Lost(NamedTuple):
    files: Versions
    staged: Versions
    tips: list[LostTip]


def in_span(notes: Notes, span: Span, shares: Mapping[str, float], is_push: bool) -> Lost:
    """`shares` says, for the files that the call names, how much of their work an edit would leave."""
    others = [] if span.is_plain else notes.company_of(span)
    claimed = {path for path in span.files if span.is_plain or any(other.names(path) for other in others)}
    files = {path: version for path, version in span.files.items() if span.names(path) or path not in claimed}
    for path in files:
        if shares.get(path) == 0 and not span.is_plain:  # with no watcher, nothing else finds its backup yet
            notes.note(glob.glob(f"{glob.escape(path)}?*"))
    inquiry = _Inquiry(notes, span)
    lost = inquiry.lost(files, shares)
    if span.is_plain:
        return Lost(lost, {}, [])
    staged = inquiry.lost({path: old for path, old in span.staged.items() if path not in notes.staged}, {})
    tips = [tip for top in span.tips for tip in _lost_tips(notes, span, top)]
    if not is_push:  # then it is the remote that has dropped them
        tips = [tip for tip in tips if not tip.name.startswith("refs/remotes/")]
    return Lost(lost, staged, tips)


class _Inquiry:
    def __init__(self, notes: Notes, span: Span) -> None:
        self._notes = notes
        self._span = span
        self._work = Work(notes, span.agent)
        self._text_of = cache(lambda path: _unpacked(versions.content_of(path) or b""))

    def lost(self, before: Versions, shares: Mapping[str, float]) -> Versions:
        """The cheap tests come first, and git is asked once about the files that fail them."""
        suspects: dict[str, list[str]] = {}  # by checkout
        for path, version in before.items():
            if not self._is_still_there(path, version, shares.get(path, survival.MOST)):
                inside = [top for top in self._notes.tips if path.startswith(f"{top}/")]
                suspects.setdefault(max(inside, key=len, default=""), []).append(path)
        lost = {}
        for top, paths in suspects.items():
            commits = self._commits(top)
            in_git = repository.contents(top, [_in(one, top, path) for path in paths for one in commits])
            for path in paths:
                texts = [in_git.get(_in(commit, top, path)) for commit in commits]
                if self._is_lost(path, before[path], texts, shares.get(path, survival.MOST)):
                    lost[path] = before[path]
        return lost

    def _is_still_there(self, path: str, version: Version, share: float) -> bool:
        noted = self._notes.files.get(path)
        if noted and noted.size and not share:
            may_have_backup = version.is_kept and not self._span.is_plain
            backup = self._places.get(version.copy, path) if may_have_backup else path
            if backup != path and backup in self._new:  # as of `sed -i.bak`
                self._notes.set_owners(backup, [self._span.agent])
            return True
        now = versions.of(path)
        if not now:
            return False
        work = version.content()
        if work is None:  # only its size can tell
            return now.size >= version.size * share
        text = versions.content_of(path)
        return text is None or text.startswith(work) or self._work.is_as_found(path, text)

    def _commits(self, top: str) -> list[str]:
        """What HEAD was, then the index, and then each commit that is new, with a stash's other parents."""
        if not top:
            return []
        now = self._notes.tips[top]
        before = self._span.tips.get(top, now)
        new = repository.commits(top, now.values(), before.values(), "-n20") if before != now else []
        return [before.get("HEAD", "none"), "", *new]

    def _is_lost(self, path: str, version: Version, in_git: list[bytes | None], share: float) -> bool:
        work = version.content()
        base, *saved = in_git or [None]
        if (staged := self._span.staged.get(path)) and staged.copy != version.copy:
            base = staged.content() or base  # the staged part is judged by itself
        if work is None:
            is_saved = any(text is not None and len(text) == version.size for text in in_git)
        else:
            texts = [text for text in (versions.content_of(path), *saved) if text is not None]
            survives = (survival.survives(work, base or b"", text, share) for text in texts)
            is_saved = work in (b"", base) or any(survives)
        if is_saved:
            return False
        if other := self._found_elsewhere(path, version, work, base or b""):
            self._notes.share([other], version.owners)
            return False
        self._notes.set_owners(path, [self._span.agent])  # of whatever has taken its place
        self._notes.uncopied.add(path)  # which finds its former owners, if it was moved here
        return True

    def _found_elsewhere(self, path: str, version: Version, work: bytes | None, base: bytes) -> str | None:
        """Copied, moved, moved and then edited, or put in a patch or an archive."""
        if work is not None and self._places.get(version.copy, path) != path:
            return self._places[version.copy]
        moved = self._places.get((version.inode, version.size), path)
        if moved != path and (work is None or versions.content_of(moved) == work):
            return moved
        few = len(self._new) * len(self._span.files) <= _MOST_COMPARED
        namesakes = (other for other in self._new if other.endswith(path[path.rindex("/") :]))
        own = _unpacked(work) if work and self._new else b""
        for other in self._new if few else namesakes:
            text = self._text_of(other) if own and other != path else b""
            if text and (own in text or survival.survives(own, base, text, _MOVED_SHARE)):
                return other
        return None

    @cached_property
    def _places(self) -> dict[str | tuple[int, int], str]:
        """The noted files, by their copy and by their inode and size."""
        self._notes.keep()
        files = self._notes.files.items()
        return {key: path for path, now in files for key in (now.copy, (now.inode, now.size))}

    @cached_property
    def _new(self) -> list[str]:
        return [path for path, now in self._notes.files.items() if now.time >= self._span.start][:_MOST_NEW]


def _unpacked(content: bytes) -> bytes:
    """A damaged archive raises many kinds of error, and Python may be built without a format."""
    from zipfile import ZipFile

    for name in ("gzip", "bz2", "lzma"):
        with suppress(Exception), import_module(name).open(BytesIO(content)) as packed:
            return bytes(packed.read(copies.MAX_FILE)) or content
    with suppress(Exception), ZipFile(BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) <= copies.MAX_FILE:
            return b"".join(map(archive.read, archive.infolist())) or content
    return content


def _in(commit: str, top: str, path: str) -> str:
    return f"{commit}:./{path.removeprefix(f'{top}/')}"


def _lost_tips(notes: Notes, span: Span, top: str) -> Iterator[LostTip]:
    before, now = span.tips[top], notes.tips.get(top, {})
    if not now:  # the repository itself has gone
        return
    best_name_last = sorted(before, key=lambda name: (name == "HEAD", name), reverse=True)
    moved = {before[name]: name for name in best_name_last if now.get(name) != before[name]}
    for tip, name in moved.items():
        rows = repository.commits(top, [tip], now.values(), "--boundary", "--not", "--tags")
        gone = [row for row in rows if not row.startswith("-")]
        base = next((row[1:] for row in rows if row.startswith("-")), "none")
        kept_in = [now[ref] for ref in now if before.get(ref) != now[ref] or ref.endswith(_MAIN_LINES)]
        trees = [tip, f"{tip}^3"] if name.startswith(STASH) else [tip]
        owners = {owner for commit in gone for owner in notes.commits.get(commit[:16], ([PERSON], 0))[0]}
        holders = _holders(top, trees, gone, base, kept_in) if gone else []
        if holders is None:
            yield LostTip(top, name, tip, 1 if name.startswith(STASH) else len(gone), sorted(owners))
        elif holders and not (name.startswith(STASH) and span.agent in owners):  # `former` knows those
            notes.note(holders)
            notes.keep()
            notes.share(holders, owners - {span.agent})


def _holders(top: str, trees: list[str], gone: list[str], base: str, kept_in: list[str]) -> list[str] | None:
    """The files that alone have these commits' work now, or None if some is not even in a renamed file."""
    paths = [f"{top}/{name}" for name in repository.changed_by(top, gone)[:_MOST_COMPARED]]
    others = list(dict.fromkeys(kept_in))[:10]
    names = [_in(commit, top, path) for path in paths for commit in (*trees, base, *others)]
    texts = repository.contents(top, names)
    holders, missing = [], set()
    for path in paths:
        old = texts.get(_in(base, top, path), b"")
        committed = [texts.get(_in(one, top, path), b"") for one in others]
        for work in filter(None, (texts.get(_in(tree, top, path)) for tree in trees)):
            if work == old or any(survival.survives(work, old, text) for text in committed):
                continue
            if survival.survives(work, old, versions.content_of(path) or b""):
                holders.append(path)
            else:
                missing.add(work)
    new = repository.commits(top, others, trees, "--objects", "--no-object-names", "-n5") if missing else []
    return holders if missing.issubset(repository.contents(top, new[:100]).values()) else None
