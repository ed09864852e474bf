"""Claude Code's `/` menu: the names that are taken, and the stub skills that add step macros to it."""

import json
import os
from contextlib import suppress
from pathlib import Path

from ways.base import files, places
from ways.hosts.claude import folders

PREFIX = "/ways:"  # before the name of one of our plugin's skills
_MARK = "<!-- Written by ways for a step macro. Changes here are lost. -->"
# The client's own commands, which a macro of the same name never replaces.
_NAMES = """
add-dir agents allowed-tools android app auto-mode-setup autocompact background bashes batch bg branch btw bug
cd checkpoint chrome claude-api clear code-review color compact config context continue copy cost dataviz
debug deep-research desktop diff doctor effort exit export fast feedback fewer-permission-prompts focus fork
goal heapdump help hooks ide init insights install-github-app ios keybindings keybindings-help list-agents
login logout loop mcp memory mobile model new output-style passes permissions plan plugin plugin-authoring
plugins powerup pro-trial-expired quit radio recap release-notes reload-plugins reload-skills remote-control
rename reset resume rewind run run-skill-generator sandbox schedule scroll-speed security-review settings
setup-bedrock setup-vertex simplify skills stats status statusline stickers subtask tasks team-onboarding
teleport terminal-setup theme tui update-config upgrade usage verify workflow-authoring workflow-launch-exec
workflows
"""
BUILT_IN = frozenset([*_NAMES.split(), "macro", "adopt"])  # the last two are our own


def is_installed() -> bool:
    return os.path.isdir(folder().parent / ".claude-plugin")


def folder() -> Path:
    return (folders.plugin_root() or folders.plugin()) / "skills"


def _stub(name: str) -> Path:
    return folder() / name / "SKILL.md"


def has_stub(name: str) -> bool:
    return _MARK in files.text_or_empty(_stub(name))


def is_users_own(name: str, project: Path | None) -> bool:
    """Whether a command or skill of the user's, or of the project's, has this name."""
    roots = [places.claude()]
    if project:
        roots += [above / ".claude" for above in (project, *project.parents)]
    definitions = (f"commands/{name}.md", f"skills/{name}/SKILL.md")
    return any(os.path.exists(root / file) for root in roots for file in definitions)


def _scalar(text: str) -> str:
    line = " ".join(text.split())[:200]
    printable = "".join(filter(str.isprintable, line))
    return json.dumps(printable.replace("---", "-"), ensure_ascii=False)


def stub_text(name: str, description: str, hint: str) -> str:
    return (
        f"---\nname: {json.dumps(name, ensure_ascii=False)}\n"
        f"description: {_scalar(description or f'Run the macro {name}')}\n"
        f"argument-hint: {_scalar(hint)}\ndisable-model-invocation: true\n---\n{_MARK}\n"
        f"The `ways` hook runs the macro {name} and adds its text to this turn. Act on that text.\n"
        "If there is none, tell the user that the macro did not run, and that `ways doctor` shows why.\n"
    )


def set_stubs(wanted: dict[str, str]) -> None:
    """Write these texts by name, and remove our other stubs. A file that is not ours stays."""
    present = os.listdir(folder()) if folder().is_dir() else []
    for name in present:
        if name not in wanted and has_stub(name):
            _stub(name).unlink()
            with suppress(OSError):
                _stub(name).parent.rmdir()
    for name, text in wanted.items():
        if files.text_or_empty(_stub(name)) != text and (has_stub(name) or not os.path.lexists(_stub(name))):
            files.write(_stub(name), text)


def remove_stubs() -> None:
    set_stubs({})
    with suppress(OSError):
        folder().rmdir()
