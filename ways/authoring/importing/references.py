"""The files that a rule pulls in, each in its own tool's syntax."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from ways.authoring.importing import rule
from ways.authoring.importing.destination import Destination
from ways.authoring.importing.rule import WayDraft
from ways.authoring.importing.sources import RuleFile
from ways.base import files, git_ignore, tree
from ways.base.errors import WaysError
from ways.hosts import answer

_MOST = 200  # references that are followed from one rule
_AT = r"(?<![^\s(])@((?:\\ |[\w./~-]){1,500})"
_LINK = r"\]\((?!\w+:|#|//)([^\s()#]{1,500})[^()\n]{0,200}\)"
_SYNTAX = {
    "cursor": (_AT, r"\]\(mdc:([^\s()#]{1,500})[^()\n]{0,200}\)"),
    "windsurf": (_AT,),
    "kiro": (r"#\[\[file:([^\]\n]{1,500})\]\]",),
    "copilot": (r"#file:([\w./~-]{1,500})", _LINK),
    "claude": (_AT,),
}
_LOOKS_LIKE_A_FILE = re.compile(r"/[^/]*\.[a-z]{1,4}$|\.(mdc?|txt|json|ya?ml|[jt]sx?|py)$")  # not @app.get


def expand(draft: WayDraft, found: RuleFile, destination: Destination) -> None:
    """Each file joins the way while the way still fits in one answer."""
    room = answer.CAP - answer.size(draft.body) - 500
    included = []
    for written, path in _reachable(draft, found, destination):
        try:
            text = rule.text_of(path)
        except (OSError, WaysError) as error:
            draft.lost.append(f"{written} is not included: {files.cause(error)}")
            continue
        size = answer.size(text) + len(written) + 50
        if size > room:
            draft.lost.append(f"{written} is not included: the way would not fit in one answer")
            continue
        room -= size
        if destination.is_personal and not _has_no_project(found, destination):
            # A personal way is read in every project, and must not follow later changes to this one.
            draft.body = f"{draft.body.rstrip()}\n\n{written}:\n\n{text}"
        elif text.strip():
            included.append(destination.include_path(path))
    draft.values["include"] = included
    if found.tool != "copilot" and re.search(r"\]\(\.\.?/", draft.body):
        draft.lost.append("relative links now start from the way's folder")


def _reachable(draft: WayDraft, found: RuleFile, destination: Destination) -> Iterator[tuple[str, Path]]:
    references = [(written, found.path) for written in _written(found.tool, draft.body)]
    seen = {Path(os.path.realpath(found.path))}
    for written, referrer in islice(references, _MOST):  # it grows, as a CLAUDE.md's imports have their own
        path = _locate(written, referrer, found, destination)
        if not path:
            if _LOOKS_LIKE_A_FILE.search(written):
                draft.lost.append(f"{written} is not included: there is no such file")
        elif not _is_allowed(path, found, destination):
            draft.lost.append(f"{written} is not included: it is outside the project, or git ignores it")
        elif path not in seen:
            seen.add(path)
            yield written, path
            if found.tool == "claude":
                references += [(further, path) for further in _written("claude", files.text_or_empty(path))]
    if len(references) > _MOST:
        draft.lost.append(f"only its first {_MOST} references are followed")


def _written(tool: str, text: str) -> list[str]:
    if tool not in _SYNTAX or not any(re.search(regex, text) for regex in _SYNTAX[tool]):
        return []
    prose = _prose(text)
    found = [written for regex in _SYNTAX[tool] for written in re.findall(regex, prose)]
    return list(dict.fromkeys(unquote(written).replace("\\ ", " ").strip().rstrip(".") for written in found))


def _prose(text: str) -> str:
    """As written, without its code."""
    # With only this inline rule, links and emphasis stay as they were written.
    parser = MarkdownIt("zero", {"maxNesting": 20})
    parser.enable(["fence", "list", "blockquote", "heading", "backticks"])
    prose = []
    for token in parser.parse(text):
        prose += ["`" if child.type == "code_inline" else child.content for child in token.children or ()]
        prose.append("\n")
    return "".join(prose)


def _locate(written: str, referrer: Path, found: RuleFile, destination: Destination) -> Path | None:
    workspace = destination.project / found.subfolder
    if found.tool == "claude" or _has_no_project(found, destination):
        starts = [referrer.parent]
    elif found.tool == "copilot":
        starts = [referrer.parent, workspace]
    else:
        starts = [workspace, referrer.parent, destination.project]
    if "\0" in written:
        return None
    options = [start / os.path.expanduser(written) for start in starts]
    if found.tool != "claude":
        options += [start / written.lstrip("/") for start in starts]
    return next((Path(os.path.realpath(option)) for option in options if os.path.isfile(option)), None)


def _has_no_project(found: RuleFile, destination: Destination) -> bool:
    is_elsewhere = not found.path.is_relative_to(destination.top)
    return destination.holds_home or (destination.is_personal and is_elsewhere)


def _is_allowed(path: Path, found: RuleFile, destination: Destination) -> bool:
    """A rule with no project reaches the markdown beside and below it."""
    if _has_no_project(found, destination):
        return tree.has_suffix(path.name, ".md", ".mdc") and not tree.leaves(path, found.path.parent)
    return destination.is_shared(path) and not git_ignore.ignored(destination.top, [path])
