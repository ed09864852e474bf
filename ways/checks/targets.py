"""What a command deletes or writes over, as far as its words say."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice

from ways.base.paths import own_place, real_path
from ways.checks.call import CutShort
from ways.checks.find_expression import Search
from ways.shell import SimpleCommand, globbing, options
from ways.shell.options import Parsed

_MOST_MATCHES = 20_000  # of one glob
_COPYING = "-t --target-directory -S --suffix"
_VALUED = {
    "cp": _COPYING,
    "mv": _COPYING,
    "ln": _COPYING,
    "install": f"{_COPYING} -m --mode -o --owner -g --group",
    "rsync": "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --chmod"
    " --chown --port --timeout --bwlimit --link-dest --backup-dir --log-file --rsync-path",
    "truncate": "-s --size -r --reference",
    "shred": "-n --iterations -s --size",
}
_KEEPING = ("-n", "--no-clobber", "-b", "--backup", "-i", "--interactive", "--ignore-existing", "--dry-run")
_FILTERING = ("-f", "--filter", "--include", "--exclude-from", "--files-from", "-u", "--update")
_ARCHIVING = {"tar": "-?[zjJavp]*c[zjJavp]*f", "zip": "-[qy9]*r[qy9]*"}
_REMOVE_ITEM = ("remove-item", "ri", "rm", "del", "erase", "rd", "rmdir")
PROGRAMS = {*_VALUED, *_REMOVE_ITEM, "unlink", "find", "tee", "dd"}
_NARROWING = ("-filter", "-include", "-exclude")
_POWERSHELL_VALUED = ("-erroraction", "-ea", "-credential", "-stream", *_NARROWING)


@dataclass(frozen=True)
class Target:
    path: str  # real; a file, or a folder with all that is in it
    is_named: bool = True  # and not matched by a pattern
    takes: Callable[[str], bool] | None = None  # which of its files, if not all
    source: str | None = None  # what is copied over it
    text: str | None = None  # or what is written into it

    @property
    def deletes(self) -> bool:
        return self.source is None and self.text is None


@dataclass
class Targets:
    found: list[Target] = field(default_factory=list)
    is_sure: bool = True  # otherwise the command may spare some of them
    has_unknown_tree: bool = False  # it also deletes whole folders that its words do not name


def of(command: SimpleCommand, is_powershell: bool) -> Targets:
    name, arguments = command.program, command.arguments(_VALUED.get(command.program, ""))
    if is_powershell:
        return _remove_item(command) if name.lower() in _REMOVE_ITEM else Targets()
    if arguments.has("--help", "--version"):
        return Targets()
    if name in ("rm", "unlink", "shred"):
        return _removed(command, arguments.operands, arguments.has("-r", "-R", "--recursive"))
    if name == "find" and "-delete" in command.words:
        return found_by(command, with_contents=False)
    if name == "rsync" and not arguments.has(*_KEEPING):
        return _synchronised(command, arguments)
    if name in ("cp", "mv", "install", "ln"):
        return Targets([Target(to, source=source) for source, to in copies(command)])
    return written(command, [path for word in _emptied(name, arguments) for path in _paths(command, word)])


def written(command: SimpleCommand, paths: Sequence[str]) -> Targets:
    texts = {real_path(file.path): file.content for file in command.files if file.content}
    return Targets([Target(path, text=texts.get(path, "")) for path in map(real_path, paths)])


def _paths(command: SimpleCommand, word: str | None, is_glob: bool = False) -> list[str]:
    """As they are spelled, since a slash at the end matters."""
    if not word or "\0" in word or not (command.folder or word.startswith("/")):
        return []
    folder = command.folder or "/"
    if not is_glob and word not in command.globs:
        return [os.path.join(folder, word)]
    matches = list(islice(globbing.search(word, folder), _MOST_MATCHES))
    if len(matches) == _MOST_MATCHES:
        raise CutShort(f"met a pattern that matches {_MOST_MATCHES:,} files or more, or as many folders")
    return [os.path.join(folder, match) for match in list(filter(None, matches)) or [word]]


def _removed(
    command: SimpleCommand, words: Sequence[str | None], is_recursive: bool, are_globs: bool = False
) -> Targets:
    targets = Targets()
    for word in words:
        paths = _paths(command, word, are_globs)
        targets.has_unknown_tree |= is_recursive and not paths and word != ""
        is_named = not glob.has_magic(word or "")
        for path in map(own_place, paths):
            if is_recursive or os.path.islink(path) or not os.path.isdir(path):
                targets.found.append(Target(path, is_named))
    return targets


def _remove_item(command: SimpleCommand) -> Targets:
    """PowerShell takes any start of a parameter's name, in any case."""
    words = [word.lower() if word and word.startswith("-") else word for word in command.words[1:]]
    arguments = options.parse(words, _POWERSHELL_VALUED, clusters=False)
    switches = [option.name.removesuffix(":$true") for option in arguments.options]
    if any(len(switch) > 2 and "-whatif".startswith(switch) for switch in switches):
        return Targets()
    paths: list[str | None] = []
    for word in arguments.operands:
        paths += [None] if word is None else map(os.path.expanduser, word.replace("\\", "/").split(","))
    is_recursive = any("-recurse".startswith(switch) for switch in switches)
    targets = _removed(command, paths, is_recursive, are_globs=not arguments.has("-literalpath"))
    targets.is_sure = not arguments.has(*_NARROWING)
    return targets


def found_by(find: SimpleCommand, with_contents: bool) -> Targets:
    """`with_contents` where a folder that it finds goes whole."""
    search = Search(find.words[1:])
    targets = Targets(is_sure=search.is_exact)
    for word in search.starts:
        paths = _paths(find, word)
        targets.has_unknown_tree |= not paths
        for path in paths:
            spelled = word if word and word not in find.globs else path.removeprefix(f"{find.folder}/")
            takes = partial(search.picks, own_place(path), spelled, with_contents)
            targets.found.append(Target(own_place(path), is_named=False, takes=takes))
    return targets


def copies(command: SimpleCommand) -> Iterator[tuple[str, str]]:
    """Each file or folder that `cp`, `mv` and their like would put somewhere, and that place."""
    name, arguments = command.program, command.arguments(_VALUED.get(command.program, ""))
    keeps = arguments.has(*_KEEPING) or (name == "ln" and not arguments.has("-f", "--force"))
    *words, last = [*arguments.operands, *arguments.values("-t", "--target-directory")] or [None]
    sources = [path for word in words for path in _paths(command, word)]
    takes_folders = name == "mv" or arguments.has("-r", "-R", "-a", "--recursive", "--archive")
    for destination in [] if keeps else _paths(command, last)[-1:]:
        is_into = os.path.isdir(destination) and not arguments.has("-T", "--no-target-directory")
        for source in sources:
            to = os.path.join(destination, os.path.basename(source.rstrip("/"))) if is_into else destination
            if takes_folders or not os.path.isdir(source):
                yield own_place(source), real_path(to) if name == "cp" else own_place(to.rstrip("/"))


def backups(command: SimpleCommand) -> Iterator[tuple[str, str]]:
    """Each file or folder that it saves, and where. Any other option could leave files out."""
    words = [word or "-" for word in command.words[1:]]
    if command.program in ("cp", "mv"):
        yield from copies(command)
    elif command.program in _ARCHIVING and command.folder and words[2:]:
        archive, *members = (os.path.join(command.folder, word) for word in words[1:])
        is_plain = not any(word[0] == "-" for word in words[1:]) and not archive.startswith("/dev/")
        if is_plain and re.fullmatch(_ARCHIVING[command.program], words[0]):
            yield from ((own_place(member.rstrip("/")), real_path(archive)) for member in members)


def _synchronised(command: SimpleCommand, arguments: Parsed) -> Targets:
    *words, last = arguments.operands or [None]
    if not last or ":" in last.partition("/")[0]:
        return Targets()
    deletes = any(option.name.startswith("--del") for option in arguments.options)
    spared = [] if arguments.has("--delete-excluded") else list(filter(None, arguments.values("--exclude")))
    targets = Targets(is_sure=not arguments.has(*_FILTERING) and len(words) == 1)
    for destination in _paths(command, last):
        for word in words:
            is_local = word and ":" not in word.partition("/")[0]
            sources = _paths(command, word) if is_local else []
            targets.is_sure &= any(map(os.path.lexists, sources))
            for source in sources or ([word or ""] if deletes else []):
                is_into = os.path.isdir(destination)
                name = os.path.basename(source.rpartition(":")[2]) if is_into else ""
                to = real_path(os.path.join(destination, name))
                targets.found += _mirrored(own_place(source) if sources else None, to, deletes, spared)
    return targets


def _mirrored(source: str | None, to: str, deletes: bool, spared: list[str]) -> Iterator[Target]:
    def is_reached(path: str) -> bool:
        inside = f"{path.removeprefix(to)}/"
        patterns = (f"{'' if one.startswith('/') else '*'}/{one.strip('/')}/*" for one in spared)
        return not any(fnmatchcase(inside, pattern) for pattern in patterns)

    def is_deleted(path: str) -> bool:
        return is_reached(path) and not (source and os.path.lexists(source + path.removeprefix(to)))

    if source:
        yield Target(to, is_named=False, takes=is_reached, source=source)
    if deletes and not (source and os.path.isfile(source)):  # an earlier command may yet make the folder
        yield Target(to, is_named=False, takes=is_deleted)


def _emptied(name: str, arguments: Parsed) -> Sequence[str | None]:
    if name == "tee" and not arguments.has("-a", "--append"):
        return arguments.operands
    if name == "truncate" and arguments.values("-s", "--size") == ["0"]:
        return arguments.operands
    if name == "dd" and not any("notrunc" in (word or "") for word in arguments.operands):
        return [word[3:] for word in arguments.operands if word and word.startswith("of=")]
    return ()
