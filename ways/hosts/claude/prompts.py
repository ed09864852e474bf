"""A prompt: what a person typed of it, and the files that it attaches with `@`."""

import os
import re
from itertools import islice
from pathlib import Path

from ways.base.file_use import FileUse

_FROM_A_MACHINE = re.compile(
    r"\s*(<(task-notification|system-reminder|agent-message|cross-session-message|teammate-message"
    r"|local-command|command-(name|message|args)|persisted-output)|\[(system notification|attend)"
    r"|base directory for this skill:|silence is a valid reply to the messages below;)",
    re.IGNORECASE,
)
_ADDED_BLOCK = re.compile(
    r"<(ide_\w+|system[-_](?:reminder|instructions?)|user-prompt-submit-hook|local-command-caveat"
    r"|browser_instruction|new-diagnostics)(?: [^<>\n]{0,200})?>",
    re.IGNORECASE,
)
_MENTION = re.compile(r'(?<![^\s(\[])@(?:"([^"\n]{1,1000})"|(\S{1,1000}))')
_LINES = re.compile(r"#L?\d+(-L?\d+)?$")
_MOST_MENTIONS = 50


def typed_part(prompt: str) -> str:
    typed = _without_added_blocks(prompt)
    return "" if _FROM_A_MACHINE.match(typed) else typed


def is_from_a_machine(prompt: str) -> bool:
    """An editor's block with nothing typed still begins a person's turn."""
    return bool(_FROM_A_MACHINE.match(_without_added_blocks(prompt) or prompt))


def _without_added_blocks(prompt: str) -> str:
    kept = []
    position = 0
    while opening := _ADDED_BLOCK.search(prompt, position):
        closing = f"</{opening[1]}>"
        end = prompt.find(closing, opening.end())
        if end < 0:
            break
        kept.append(prompt[position : opening.start()])
        position = end + len(closing)
    if not kept:
        return prompt
    return "\n".join([*kept, prompt[position:]]).strip()


def attached(prompt: str, cwd: Path) -> tuple[FileUse, ...]:
    if "@" not in prompt:
        return ()
    found = {}
    for mention in islice(_MENTION.finditer(prompt), _MOST_MENTIONS):
        written = mention[1] or mention[2]
        for name in (written, _LINES.sub("", written.rstrip(".,;:!?)]'\""))):
            path = os.path.normpath(cwd / os.path.expanduser(name.replace("\0", "")))
            if os.path.isfile(path):
                found[path] = FileUse(path, writes=False)
                break
    return tuple(found.values())
