"""The files that a rule pulls in, each in its own tool's syntax."""

import os
import re
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

from ways.authoring.importing.destination import Destination
from ways.authoring.importing.rule import Rule, text_of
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
    "sections": (_AT,),
}
_LOOKS_LIKE_A_FILE = re.compile(r"/[^/]*\.[a-z]{1,4}$|\.(mdc?|txt|json|ya?ml|[jt]sx?|py)$")  # not @app.get


def expand(rule: Rule, destination: Destination) -> None:
    """Each file joins the way while the way still fits in one answer."""
    room = answer.CAP - answer.size(rule.body) - 500
    references = [(written, rule.path) for written in _written(rule.tool, rule.body)]
    seen = {Path(os.path.realpath(rule.path))}
    included = []
    for written, referrer in islice(references, _MOST):
        try:
            path = _locate(written, referrer, rule, destination)
            if not path or path in seen:
                continue
            seen.add(path)
            text = text_of(path)
            if rule.tool == "sections":  # a CLAUDE.md's imports have their own
                references += [(further, path) for further in _written(rule.tool, text)]
            size = answer.size(text) + len(written) + 50
            if size > room:
                raise WaysError("the way would not fit in one answer")
        except (OSError, WaysError) as error:
            rule.notes.append(f"{written} is not included: {files.cause(error)}")
            continue
        room -= size
        if destination.is_personal and not _has_no_project(rule, destination):
            # A personal way is read in every project, and must not follow later changes to this one.
            rule.body = f"{rule.body.rstrip()}\n\n{written}:\n\n{text}"
        elif text.strip():
            included.append(destination.include_path(path))
    rule.values["include"] = included
    if len(references) > _MOST:
        rule.notes.append(f"only its first {_MOST} references are followed")
    if rule.tool != "copilot" and re.search(r"\]\(\.\.?/", rule.body):
        rule.notes.append("relative links now start from the way's folder")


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


def _locate(written: str, referrer: Path, rule: Rule, destination: Destination) -> Path | None:
    """None for what was no reference after all. Raises WaysError for a file that is missing or private."""
    workspace = destination.project / rule.subfolder
    if rule.tool == "sections" or _has_no_project(rule, destination):
        starts = [referrer.parent]
    elif rule.tool == "copilot":
        starts = [referrer.parent, workspace]
    else:
        starts = [workspace, referrer.parent, destination.project]
    options = [start / os.path.expanduser(written) for start in starts if "\0" not in written]
    if rule.tool != "sections":
        options += [start / written.lstrip("/") for start in starts]
    path = next((Path(os.path.realpath(option)) for option in options if os.path.isfile(option)), None)
    if not path and _LOOKS_LIKE_A_FILE.search(written):
        raise WaysError("there is no such file")
    if path and not _is_allowed(path, rule, destination):
        raise WaysError("it is outside the project, or git ignores it")
    return path


def _has_no_project(rule: Rule, destination: Destination) -> bool:
    is_elsewhere = not rule.path.is_relative_to(destination.top)
    return destination.holds_home or (destination.is_personal and is_elsewhere)


def _is_allowed(path: Path, rule: Rule, destination: Destination) -> bool:
    """A rule with no project reaches the markdown beside and below it."""
    if _has_no_project(rule, destination):
        return tree.has_suffix(path.name, ".md", ".mdc") and not tree.leaves(path, rule.path.parent)
    return destination.is_shared(path) and not git_ignore.ignored(destination.top, [path])
