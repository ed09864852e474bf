"""The commands and paths that a piece of guidance names, as triggers."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ways import shell
from ways.authoring.importing import literal
from ways.authoring.importing.code import Parts
from ways.authoring.importing.destination import Destination
from ways.base import tree
from ways.base.errors import WaysError
from ways.shell import Word, harmless

_SHELLS = ("sh", "bash", "zsh", "shell", "console", "shell-session", "terminal")
# Outside a shell block, only these are taken for commands. The first kind says nothing without its verb.
_WITH_VERBS = frozenset(
    """alembic ansible aws az bazel brew bun bundle cargo cdk composer deno docker docker-compose dotnet
    flutter gcloud gh git glab go gradle gradlew hatch helm just kubectl make mise mix mvn mvnw npm nx pdm pip
    pip3 pnpm podman poetry pre-commit prisma pulumi rails rake supabase swift task terraform tofu turbo uv
    wrangler yarn""".split()  # noqa: SIM905
)
_ALONE = frozenset(
    """ansible-playbook biome black cmake ctest cypress eslint flake8 gofmt golangci-lint jest mocha mypy nox
    phpunit playwright prettier psql pylint pyright pytest rspec rubocop ruff shellcheck tox tsc vitest
    xcodebuild""".split()  # noqa: SIM905
)
_INTERPRETERS = ("bash", "sh", "zsh", "python", "python3", "node", "ruby", "php", "tsx", "ts-node", "bun")
_EVERYDAY = frozenset(
    """. [ [[ awk cat cd chmod cp curl cut date diff echo env eval exit export false find grep head jq kill ln
    ls mkdir mv open popd printf ps pushd pwd read rg rm sed set sleep sort source sudo tail tee test touch tr
    tree true uniq unset wc wget which xargs""".split()  # noqa: SIM905
)
_GROUPS = ("run", "run-script", "exec", "compose", "tool", "mod", "pr", "issue", "release", "workflow", "pip")
_OCCASIONS = {
    r"(?i)\bcommit(s|ting)?\b": "^git commit( |$)",
    r"(?i:\bpull requests?\b)|\bPRs?\b": "^gh pr create( |$)",
}
_NAME = re.compile(r"[a-z][\w:.-]*")
_PLACEHOLDER = re.compile(r"(?<!<)<\w[^<>\n]{0,60}>|\[[\w -]{1,40}\]")
_PATH = re.compile(r"[\w.@/\[\]*-]{2,300}")


def commands(parts: Parts, project: Path | None) -> list[str]:
    found = []
    for script, is_shell in _scripts(parts):
        with suppress(WaysError):
            for line in shell.parse(_PLACEHOLDER.sub("$X", script)):
                for command in line.commands:
                    found.append(_trigger(command, is_shell, project))
    return list(dict.fromkeys(filter(None, found)))


def in_heading(title: str) -> list[str]:
    """Guidance on committing is needed at the commit, whichever commands it asks for first."""
    return [trigger for regex, trigger in _OCCASIONS.items() if re.search(regex, title)]


def _scripts(parts: Parts) -> Iterator[tuple[str, bool]]:
    """Each text that may hold commands, and whether it is marked as shell."""
    for span in parts.spans:
        if " " in span or span in _ALONE or span.startswith("./"):
            yield span, False
    for language, block in parts.blocks:
        prompted = re.findall(r"(?m)^ *\$ (.*)", block)
        if language in _SHELLS:
            yield "\n".join(prompted) or block, True
        elif not language:
            yield from ((line, False) for line in prompted or block.split("\n"))


def _trigger(command: shell.Command, is_shell: bool, project: Path | None) -> str:
    if not command.stages:
        return ""
    words = shell.without_global_options(command.stages[-1])
    name = shell.program(words)
    script = words[1] if name in _INTERPRETERS and words[1:] else words[0]
    if name not in _WITH_VERBS - {"bun"} | _ALONE and _is_script(script, project):
        return rf"(\./)?{literal.in_regex(script.value.removeprefix('./'))}( |$)"
    verbs = _verbs(words[1:])
    if name in _ALONE:
        verbs = []
    elif name in _WITH_VERBS:
        if not verbs or verbs[-1] in _GROUPS[:3]:
            return ""
    elif not is_shell or name in (*_EVERYDAY, *_INTERPRETERS) or not _NAME.fullmatch(words[0].value):
        return ""
    else:
        name = " ".join([*_runner(command), name])
    named = " ".join([name, *verbs])
    if harmless.only_looks(shell.action_of(named, "")):
        return ""
    return f"^{literal.in_regex(named)}( |$)"


def _runner(command: shell.Command) -> list[str]:
    """`uv run` of `uv run gen`, where the name alone could be any program's."""
    if len(command.stages) < 2:
        return []
    words = [word.value for word in command.stages[-2][: -len(command.stages[-1])]]
    if not words or words[0] in _EVERYDAY or not all(map(_NAME.fullmatch, words)):
        return []
    return words


def _is_script(word: Word, project: Path | None) -> bool:
    if not project or not re.fullmatch(r"[\w./-]+", word.value) or not re.search("[./]", word.value):
        return False
    return os.path.isfile(project / word.value) and not tree.leaves(project / word.value, project)


def _verbs(arguments: tuple[Word, ...]) -> list[str]:
    """`test` of `npm test -- x`, and `run build` of `npm run build`."""
    verbs = []
    for word in arguments[:3]:
        if not _NAME.fullmatch(word.value) or word.written != word.value:
            break
        verbs.append(word.value)
        if word.value not in _GROUPS:
            break
    return verbs


def paths(parts: Parts, destination: Destination) -> list[str]:
    """As globs. A markdown file is left out: guidance names one as further reading."""
    in_prose = [word.rstrip(".") for word in _PATH.findall(parts.prose) if "/" in word.strip("/")]
    found = [_glob(word, destination) for word in dict.fromkeys([*parts.spans, *in_prose])]
    globs = list(dict.fromkeys(filter(None, found)))
    folders = tuple(glob.removesuffix("**") for glob in globs if glob.endswith("/**"))
    return [glob for glob in globs if not glob.removesuffix("/**").startswith(folders)]


def _glob(word: str, destination: Destination) -> str:
    name = re.sub(r"/\*+$|/\*\*/\*$", "/", word.removeprefix("./"))
    if not _PATH.fullmatch(name) or name.startswith("/") or ".." in name:
        return ""
    if tree.has_suffix(name, ".md", ".mdc") or name.split("/")[0] in tree.GENERATED:
        return ""
    if "*" in name:
        return name if _matches_a_file(name, destination) else ""
    path = destination.project / name
    if path == destination.project or not os.path.exists(path) or not destination.is_shared(path):
        return ""
    glob = literal.in_glob(str(path.relative_to(destination.project)))
    if not path.is_dir():
        return glob if "/" in glob else f"/{glob}"
    # Without a slash, `test` or `build` is as likely a word as a folder.
    if "/" in word and any(map(os.path.isfile, path.rglob("*"))):
        return f"{glob}/**"
    return ""


def _matches_a_file(glob: str, destination: Destination) -> bool:
    """Only a glob that starts at a named folder, so that the search stays small."""
    folder = glob.partition("*")[0].rpartition("/")[0]
    if not folder or not destination.is_shared(destination.project / folder):
        return False
    with suppress(ValueError, OSError):
        return any(map(os.path.isfile, destination.project.glob(glob)))
    return False
