"""The check `package-manager`: changing a project's packages with a program that it does not use."""

import re
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import NamedTuple

import re2

from ways.base import files
from ways.checks import wording
from ways.checks.call import Call
from ways.session.findings import Finding
from ways.shell import SimpleCommand


class _Language(NamedTuple):
    manifest: str
    signs: dict[str, str]  # by file name, the manager that it shows
    verbs: str  # those that change the packages


_NODE = _Language(
    "package.json",
    {
        "package-lock.json": "npm",
        "npm-shrinkwrap.json": "npm",
        "pnpm-lock.yaml": "pnpm",
        "pnpm-workspace.yaml": "pnpm",
        "yarn.lock": "yarn",
        "bun.lock": "bun",
        "bun.lockb": "bun",
    },
    "install i add remove rm uninstall update up",
)
_PYTHON = _Language(
    "pyproject.toml",
    {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"},
    "install add remove sync lock",
)
_LANGUAGES = {name: language for language in (_NODE, _PYTHON) for name in language.signs.values()}
_LANGUAGES |= {"pip": _PYTHON, "pip3": _PYTHON}
# With one of these, the command leaves the project's own list of packages alone on purpose.
_ASIDE = (
    "-g --global --location --no-save --no-package-lock --no-lockfile --dry-run -h --help -v --version"
    " --user -t --target -e --editable -r --requirement --script --ignore-workspace"
)
_MEMBERS = r'(?m)(?:"workspaces"\s*:[^\[]*|^members\s*=\s*|^packages:\s*)(\[[^\]]*|(?:\s*[-#].*)+)'


def looks_at_command(command: SimpleCommand) -> bool:
    return command.program in _LANGUAGES and not command.is_remote


def run(call: Call) -> Finding | None:
    command, program = call.command, call.command.program
    if not command.folder or not _changes_packages(command) or any(map(_prepares_another, call.earlier)):
        return None
    top, signs = _signs_around(Path(command.folder), _LANGUAGES[program])
    if not signs or program in signs.values():
        return None
    managers = " or ".join(dict.fromkeys(signs.values()))
    text = f"This project uses {managers}, not {program}: it has {wording.listed(signs)}."
    return Finding(text, (f"{program} in {top}",))


def _changes_packages(command: SimpleCommand) -> bool:
    program = command.program
    arguments = command.arguments("-C --prefix --dir --cwd --directory -F --filter --workspace")
    verb, *names = arguments.operands or ["install" if program == "yarn" else ""]
    aside = set(_ASIDE.split()) - ({"-r"} if program == "pnpm" else set())
    if verb not in _LANGUAGES[program].verbs.split() or arguments.has(*aside):
        return False
    if program in ("pip", "pip3"):  # a path names an environment; and a manager has to be installed somehow
        has_path = any("/" in stage[0].value for stage in command.written.stages)
        return not has_path and any(name and name[0].isalpha() and name not in _LANGUAGES for name in names)
    return not arguments.has("--prefix") or Path(command.folder or "", _NODE.manifest).exists()


def _prepares_another(earlier: SimpleCommand) -> bool:
    """Whether it starts a new project or environment, or a move to another manager."""
    names = {PurePath(word).name for word in earlier.words if word}
    if earlier.program in ("rm", "mv"):
        return not names.isdisjoint({*_NODE.signs, *_PYTHON.signs})
    writes_manifest = any(file.writes and file.path.endswith(_NODE.manifest) for file in earlier.files)
    return writes_manifest or not names.isdisjoint(("init", "import", "activate"))


def _signs_around(start: Path, language: _Language) -> tuple[Path, dict[str, str]]:
    """Those of the nearest package, or of the workspace that lists it."""
    package = None
    for folder in (start, *start.parents) if start.is_dir() else ():
        manifest = files.text_or_empty(folder / language.manifest)
        if not package and (folder / language.manifest).exists():
            package = folder
        signs = {name: manager for name, manager in language.signs.items() if (folder / name).exists()}
        if declared := re.search(r'"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@', manifest):
            signs[f"packageManager: {declared[1]}"] = declared[1]
        if package and signs:
            listing = files.text_or_empty(folder / "pnpm-workspace.yaml") if language is _NODE else ""
            is_its_own = package == folder or _is_member(package.relative_to(folder), listing or manifest)
            return folder, signs if is_its_own else {}
        if (folder / ".git").exists():
            break
    return start, {}


def _is_member(package: PurePath, listing: str) -> bool:
    """`listing` is the text of a pnpm-workspace.yaml, a package.json or a pyproject.toml."""
    members = re2.search(_MEMBERS, listing)
    globs = re.findall(r"[!\w*@./][\w*@./-]*", re.sub("#.*", "", members[1])) if members else []
    hits = [glob for glob in globs if _covers(glob.lstrip("!").removeprefix("./").rstrip("/"), package)]
    return bool(hits) and not any(glob.startswith("!") for glob in hits)


def _covers(glob: str, package: PurePath) -> bool:
    is_as_deep = "**" in glob or glob.count("/") + 1 == len(package.parts)
    return is_as_deep and fnmatchcase(str(package), glob)
