"""Telling what a person typed from what the client or an editor put in the prompt."""

import re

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
