"""The check `generated`: editing by hand a file whose opening comment says that a program writes it."""

import os
import re

from ways.base.paths import real_path
from ways.checks import wording
from ways.checks.call import Call
from ways.hosts.event import Event
from ways.session.findings import Finding
from ways.shell import SimpleCommand

_HEAD_BYTES = 2_000
# A template has the comment that its output is to have.
_TEMPLATE = r"/templates?/|\.(j2|jinja2?|tmpl|tpl|template|hbs|mustache|ejs|erb|in)(\.\w+)?$"
_COMMENTS = r'(?s)(?:\s*(?:(?:#|//|--|;|<\?)[^\n]*|/\*.*?\*/|<!--.*?-->|""".*?"""))*'
_MARKDOWN_COMMENTS = r"(?s)(?:\s*<!--.*?-->)*"
_CLAIM = (
    r"(?im)^[^\w\n]*((warning|note|do not (edit|modify)( this file)?)[^\w\n]+)*"
    r"((this |package \w+ )?(file|code|class) (is |was |has been )?|this is (an?|code) )?"
    r"(auto(matically)?[- ]?)?@?generated\b(?! files).*"
)
_WARNING = (
    r"(?i)@generated|(do not|don't|never|not be) (\w+ )?(edit|modif|change|make)|instead of editing"
    r"|will be (overwritten|lost)"
)


def looks_at_command(command: SimpleCommand) -> bool:
    """Any other program that writes the file may be its generator."""
    return command.program in ("sed", "perl") and any(file.writes for file in command.files)


def looks_at_tool(event: Event) -> bool:
    return any(file.writes for file in event.files)


def run(call: Call) -> Finding | None:
    command, top = call.command, real_path(call.event.project.checkout)
    edited = [file.path for file in command.files if file.writes and file.path not in command.emptied]
    names = [os.path.relpath(path, top) for path in map(real_path, edited) if path.startswith(f"{top}/")]
    marks = {name: mark for name in names if (mark := _mark(top, name))}
    if not marks:
        return None
    lines = (f"{wording.code(name)} is marked as generated: {wording.code(marks[name])}" for name in marks)
    return Finding("\n".join(lines), tuple(f"editing {top}/{name}" for name in marks))


def _mark(top: str, name: str) -> str:
    try:
        with open(os.open(f"{top}/{name}", os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            head = (file.read(_HEAD_BYTES) or b"").decode("utf-8-sig", "replace")
    except OSError:
        return ""
    opening = re.match(_MARKDOWN_COMMENTS if name.endswith(".md") else _COMMENTS, head)
    comments = opening[0] if opening else ""
    claim = re.search(_CLAIM, comments)
    prose = re.sub(r"\s*\n[^\w@]*", " ", comments)  # a warning may be wrapped
    if not claim or not re.search(_WARNING, prose) or re.search(_TEMPLATE, f"/{name}"):
        return ""
    return claim[0].strip()
