"""The user's own git, in a scratch repository, with everything off by which a pack could run a program."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from shlex import quote

from ways.base import files, git, tree, worktree
from ways.base.errors import WaysError
from ways.catalog import pack_source
from ways.catalog.packs import Pack

TIMEOUT = 300.0  # seconds, for one command
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.symlinks=true",
    "core.sparseCheckout=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.ext.allow=never",
    "submodule.recurse=false",
)
# These outrank the pack's own attributes: no filter runs, and each file is written as it was committed.
_ATTRIBUTES = "* -filter -text -ident -working-tree-encoding\n"
# Git sets these for its hooks, from which `ways pack sync` may be run. They name the caller's repository.
_OF_ANOTHER_REPOSITORY = re.compile(
    "GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE"
    "|PREFIX|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|DEFAULT_HASH)"
)
_FIXED = {"GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1", "LC_ALL": "C"}
_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_SHORT_COMMIT = re.compile(r"[0-9a-fA-F]{4,63}")
_SHA256_DIGITS = 64


class Refused(WaysError):
    """Git ran, and failed."""


def _run(pack: Pack, folder: Path, *words: str, timeout: float = TIMEOUT) -> str:
    env = {name: value for name, value in os.environ.items() if not _OF_ANOTHER_REPOSITORY.fullmatch(name)}
    options = [word for setting in _SETTINGS for word in ("-c", setting)]
    result = git.run_with_network(folder, *options, *words, env=env | _FIXED, timeout=timeout)
    if result.ended == "unstarted":
        raise WaysError("git could not be started; install it, or put it on your PATH")
    if result.ended == "flood":
        raise WaysError(f"{pack.url} has too many files or refs; keep the pack in a smaller repository")
    check = f"see that `git ls-remote {quote(pack.location)}` works without asking anything"
    if result.ended:
        raise WaysError(f"{pack.url} did not answer in {timeout:g} s; {check}")
    if result.code:
        said = _LOGIN.sub("", result.stderr).strip().partition("\n")[0][:300]
        raise Refused(f"git could not read {pack.url} ({said}); {check}")
    return result.stdout


def _address(pack: Pack) -> str:
    if not pack_source.is_local(pack.url):
        return pack.url_with_login
    real = Path(os.path.realpath(pack.location))
    top = pack.owner.top
    # A clone can bring a bare repository, with a config of its own, but never a `.git`.
    if top and not os.path.lexists(real / ".git"):
        checkouts = (top, worktree.main_checkout(top) or top)
        if not all(tree.leaves(real, checkout) for checkout in checkouts):
            raise WaysError(f"{pack.url} is in this project and is not a checkout; give a repository's URL")
    return str(real)


def latest(pack: Pack, timeout: float = TIMEOUT) -> str | None:
    """The commit that the pack's ref names now. None if the ref can only be a shortened commit."""
    if pack_source.is_commit(pack.ref):
        return pack.ref.lower()
    commits = {}
    for line in _run(pack, Path("/"), "ls-remote", "--", _address(pack), timeout=timeout).splitlines():
        commit, _, name = line.partition("\t")
        commits[name] = commit
    ref = pack.ref or "HEAD"
    for name in (ref, f"refs/tags/{ref}", f"refs/heads/{ref}"):
        if name in commits:
            return pack_source.commit(commits.get(name + "^{}", commits[name]))
    if _SHORT_COMMIT.fullmatch(ref):
        return None
    if not pack.ref:
        raise WaysError(f"{pack.url} has no default branch; commit to it, or name a branch with URL@REF")
    raise WaysError(f"{pack.url} has no branch or tag {ref}; name one that it has")


@dataclass(frozen=True)
class Clone:
    """A pack's repository, with no files checked out."""

    pack: Pack
    folder: Path

    def _git(self, *words: str) -> str:
        return _run(self.pack, self.folder.parent, f"--git-dir={self.folder}", *words)

    def fetch(self, wanted: str) -> str:
        """Takes a commit, whole or shortened, and returns it whole."""
        hashes = "sha256" if len(wanted) == _SHA256_DIGITS else "sha1"  # whatever the user's default is
        self._git("init", "--quiet", "--bare", "--template=", f"--object-format={hashes}")
        files.write(self.folder / "info/attributes", _ATTRIBUTES)
        fetch = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        address = _address(self.pack)
        if pack_source.is_commit(wanted):
            with suppress(Refused):
                self._git(*fetch, "--depth=1", "--", address, wanted)
                return self._commit(wanted)
        # Not every server will send a commit by its hash.
        refspecs = ["+refs/heads/*:refs/all/heads/*", "+refs/tags/*:refs/all/tags/*"]
        if self.pack.ref.startswith("refs/"):
            refspecs.append(f"+{self.pack.ref}:refs/all/named")
        self._git(*fetch, "--", address, *refspecs)
        return self._commit(wanted)

    def _commit(self, wanted: str) -> str:
        with suppress(Refused):
            commit = self._git("rev-parse", "--verify", "--quiet", wanted + "^{commit}").strip()
            if commit.startswith(wanted.lower()):
                return commit
        fix = "choose another with `ways pack update` or URL@REF"
        raise WaysError(f"{self.pack.url} has no commit {wanted}; {fix}")

    def sizes(self, commit: str) -> dict[str, int]:
        """Of every file, by its path. A submodule is not one."""
        sizes = {}
        for row in self._git("ls-tree", "-r", "-l", "-z", commit).split("\0")[:-1]:
            facts, _, name = row.partition("\t")
            _, kind, _, size = facts.split()
            if kind == "blob":
                sizes[name] = int(size)
        return sizes

    def write_out(self, commit: str, path: str, target: Path) -> None:
        """Git refuses a tree that holds `..` or `.git`, and writes through no link."""
        target.mkdir(parents=True)
        inside = "" if path == "." else path
        self._git(f"--work-tree={target}", "read-tree", f"{commit}:{inside}")
        self._git(f"--work-tree={target}", "checkout-index", "--all")
