"""The one door to git. No setting of a repository can start a program or a fetch through it. See ADR 7."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ways.base import git_view, places, process, worktree
from ways.base.process import Result
from ways.base.watch import Watch

OUTPUT_BYTES = 64 << 20

# The daemon has no PATH of its own, so it looks where Homebrew, MacPorts and Nix put programs.
_USUAL_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "{home}/.nix-profile/bin",
    "/etc/profiles/per-user/{user}/bin",
    "/nix/var/nix/profiles/default/bin",
    "/run/current-system/sw/bin",
)
_SYSTEM_FOLDERS = ("/usr/bin", "/bin")
_NAMING_A_PROJECT = ("CLAUDE_PROJECT_DIR", places.SANDBOX_WRITES)
_PASSED_ON = ("HOME", "XDG_CONFIG_HOME")
_CHOOSING_A_VIEW = re.compile("GIT_(DIR|WORK_TREE|CEILING_DIRECTORIES|CONFIG_.*)")
_INCLUDE = re.compile(r"include(if\..*)?\.path")
_SEPARATOR = "--and-then"  # rev-parse prints an option that it does not know, and a path may hold a newline
_MOST_REMEMBERED = 256


class View(NamedTuple):
    folder: Path
    git_dir: Path
    work_tree: Path | None

    def variables(self) -> dict[str, str]:
        """What shows git this repository and nothing more. Its index is `index` in the view's folder."""
        tree = {"GIT_WORK_TREE": str(self.work_tree)} if self.work_tree else {"GIT_IMPLICIT_WORK_TREE": "0"}
        return {
            "GIT_COMMON_DIR": str(self.folder),
            "GIT_EXEC_PATH": str(self.folder),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_COUNT": "0",
            # These outrank the config of a submodule whose index git reads without starting another git.
            "GIT_CONFIG_PARAMETERS": f"'core.fsmonitor=' 'core.hooksPath={os.devnull}'",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_ALLOW_PROTOCOL": "none",
            "GIT_NO_LAZY_FETCH": "1",
            **tree,
            "GIT_DIR": str(self.git_dir),
        }


class NoView(Exception):
    """There is no repository, or it cannot be read."""

    def __init__(self, result: Result) -> None:
        self.result = result


_remembered: dict[object, tuple[View, Watch]] = {}


def run(
    folder: str | Path,
    *words: str,
    timeout: float = 10,
    stdin: bytes | None = None,
    env: Mapping[str, str] | None = None,
    limit: int = OUTPUT_BYTES,
) -> Result:
    """`git WORDS` in the repository around `folder`. The code is 128 if there is none.

    A command that reads writes nothing, and the index can be written only if `env` names another.
    `os.fsencode` gives back the exact bytes of the output.
    """
    env = env or {}
    try:
        view = view_of(folder, env, timeout)
    except NoView as error:
        return error.result
    defaults = {"PATH": os.defpath, "GIT_INDEX_FILE": f"{view.folder}/index"}
    env = {**_basic_variables(), **defaults, **env, **view.variables()}
    return _start(os.readlink(view.folder / "bin/git"), folder, words, env, timeout, stdin, limit)


def run_with_network(folder: Path, *words: str, timeout: float, env: Mapping[str, str]) -> Result:
    """Git with the user's own settings and logins. Only for a repository that we made ourselves."""
    search = _search_path(folder)
    return _start(_program(search), folder, words, {**env, "PATH": ":".join(search)}, timeout, guarded=True)


def view_of(folder: str | Path, env: Mapping[str, str], timeout: float) -> View:
    """Git is asked again only when a file that its answer came from has changed."""
    folder = Path(os.path.realpath(folder))
    env = _basic_variables() | {name: env[name] for name in env if _CHOOSING_A_VIEW.fullmatch(name)}
    key = (folder, worktree.checkout_around(folder), places.state(), *env.items())
    if known := _remembered.get(key):
        view, watch = known
        if not watch.changed() and git_view.is_whole(view.folder):
            return view
    watch = Watch()
    view = _look(folder, env, timeout, watch)
    if len(_remembered) >= _MOST_REMEMBERED:
        _remembered.clear()
    _remembered[key] = view, watch
    return view


def view_of_new_repository(folder: Path) -> View:
    """As if `git init` had just run there."""
    view = _made(git_view.of_no_repository(), _program(_search_path(folder)))
    return View(view, view, folder)


def _look(folder: Path, env: dict[str, str], timeout: float, watch: Watch) -> View:
    """Only these two commands meet a repository's own config. Neither reads its index or its objects."""
    search = _search_path(folder)
    program = _program(search)

    def ask(*words: str) -> Result:
        # Another user's repository is no more dangerous through a view than any other.
        words = ("-c", "safe.directory=*", *words)
        return _start(program, folder, words, env | {"PATH": ":".join(search)}, timeout)

    questions = ("--absolute-git-dir", _SEPARATOR, "--git-common-dir", _SEPARATOR, "--show-toplevel")
    found = ask("rev-parse", *questions)
    paths = [path.removesuffix("\n") for path in found.stdout.split(f"{_SEPARATOR}\n")]
    if len(paths) != 3:
        raise NoView(Result(found.code and 128, stderr=found.stderr, ended=found.ended))
    git_dir, common_dir = Path(paths[0]), Path(os.path.realpath(folder / paths[1]))
    work_tree = Path(paths[2]) if paths[2] else None
    users = (places.home() / ".gitconfig", places.personal().parent / "git/config", "/etc/gitconfig")
    its_own = (common_dir / "config", git_dir / "config.worktree", git_dir / "commondir", git_dir / "HEAD")
    for path in (*users, *its_own):
        watch.add(path)
    listed = ask("config", "-z", "--show-origin", "--list")
    if listed.code != 0:
        raise NoView(listed._replace(stdout=""))
    settings = _settings(listed.stdout, work_tree or folder, watch)
    return View(_made(git_view.of_repository(git_dir, common_dir, settings), program), git_dir, work_tree)


def _settings(listing: str, top: Path, watch: Watch) -> list[tuple[str, str]]:
    """Each key with its value. The files that they are in are watched, and so are those that they include."""
    fields = listing.split("\0")[:-1]
    sources = {origin: top / origin.removeprefix("file:") for origin in set(fields[::2])}
    for source in sources.values():
        watch.add(source)
    settings = []
    for origin, entry in zip(fields[::2], fields[1::2], strict=True):
        key, has_value, value = entry.partition("\n")
        settings.append((key, value if has_value else "true"))
        if _INCLUDE.fullmatch(key):
            watch.add(sources[origin].parent / os.path.expanduser(value))
    return settings


def _made(contents: git_view.Contents, program: str) -> Path:
    try:
        return git_view.make(contents, program)
    except OSError as error:
        raise NoView(Result(None, stderr=f"no view could be made: {error}", ended="unstarted")) from error


def _basic_variables() -> dict[str, str]:
    return {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | {"LC_ALL": "C"}


def _search_path(folder: Path) -> list[str]:
    """The PATH without any folder of a project, which could hold a `git` of its own."""
    named = [os.environ[name] for name in _NAMING_A_PROJECT if name in os.environ]
    projects = set()
    for start in (str(folder), os.curdir, *named):
        real = Path(os.path.realpath(start))
        projects |= {real, *(top for top in real.parents if os.path.lexists(top / ".git"))}
    projects -= {Path("/"), places.home().resolve()}  # the programs there are the user's own

    def is_outside(entry: str) -> bool:
        steps = (Path(entry, "git"), *Path(entry, "git").parents)
        reached = [Path(os.path.realpath(step)) for step in steps]
        return not any(path.is_relative_to(project) for path in reached for project in projects)

    usual = (entry.format(home=places.home(), user=places.home().name) for entry in _USUAL_FOLDERS)
    entries = (*os.environ.get("PATH", "").split(":"), *usual)
    return [*(entry for entry in entries if os.path.isabs(entry) and is_outside(entry)), *_SYSTEM_FOLDERS]


def _program(search: list[str]) -> str:
    candidates = [f"{entry}/git" for entry in search]
    runnable = (path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK))
    return next(runnable, candidates[-1])


def _start(
    program: str,
    folder: str | Path,
    words: tuple[str, ...],
    env: Mapping[str, str],
    timeout: float,
    stdin: bytes | None = None,
    limit: int = OUTPUT_BYTES,
    guarded: bool = False,
) -> Result:
    """From `/`, because a version manager's shim would obey the project's files."""
    argv = [program, "--no-pager", "-C", os.path.abspath(folder), *words]
    return process.run(
        argv, cwd="/", env=env, timeout=timeout, stdin=stdin, limit=limit, guarded=guarded, exact=True
    )
