"""Which permission rules are safe to recommend.

A great many programs can be told to run another (`awk`, `git -c`, `find -exec`, `sort --compress-program`)
or to write a file that is run later (`git log --output`, `uniq IN OUT`). No list of those is complete, so
this lists the harmless ones, and a program that it does not know is never recommended.
"""

import re

from ways.hosts import permissions
from ways.hosts.permissions import PermissionRule

# With any further arguments, each of these runs no program of the caller's choice and writes no file.
HARMLESS_COMMANDS = (
    *("basename", "cat", "cmp", "comm", "cut", "df", "diff", "dirname", "du", "echo", "grep", "head", "id"),
    *("jq", "ls", "nl", "paste", "pwd", "readlink", "realpath", "seq", "sleep", "stat", "tail", "tr"),
    *("uname", "wc", "which", "whoami"),
    *("git describe", "git ls-files", "git merge-base", "git rev-parse", "git status"),
    *("gh issue list", "gh issue view", "gh pr checks", "gh pr diff", "gh pr list", "gh pr status"),
    *("gh pr view", "gh release list", "gh repo view", "gh run list", "gh run view"),
    *("aws iam list-account-aliases", "aws sts get-caller-identity"),
)
_HARMLESS_ALONE = ("git branch --show-current", "kubectl config current-context")  # with no more arguments
_HARMLESS_TOOLS = ("Read", "Grep", "Glob", "WebFetch", "WebSearch")
_SHELL_SYNTAX = re.compile(r"[;&|<>`$()\n]")
_PROJECT_FOLDER = re.compile(r"(\./)?\w[\w -]*/(?!.*\.\.).*")

_ANYTHING = "it would let Claude run any command without asking"
_RUNNERS = re.compile(
    r"(ba|da|z|k|fi)?sh|[gmn]?awk|sed|find|xargs|env|sudo|ssh|make|sort|tar|git|gh|docker|kubectl"
    r"|python[\d.]*|node|deno|bun|ruby|perl|php|np[mx]|pnpm|yarn|uvx?|cargo|go"
)  # only to word the reason; what is recommended does not depend on it


def objection(rule: PermissionRule) -> str | None:
    """Why we do not recommend allowing a rule, or None if we do."""
    if rule.tool == "Bash":
        return _command_objection(rule.specifier)
    if rule.tool in _HARMLESS_TOOLS:
        return None
    if permissions.family(rule.tool) == "Edit":
        if _PROJECT_FOLDER.fullmatch(rule.specifier):
            return None
        return "it reaches beyond an ordinary folder of the project, where an edit can plant a command"
    return f"ways cannot tell whether {rule.tool} can run commands"


def _command_objection(command: str) -> str | None:
    program = command.partition(" ")[0].rpartition("/")[2]
    if not program or "*" in program or _SHELL_SYNTAX.search(command):
        return _ANYTHING
    if command in _HARMLESS_ALONE:
        return None
    if any(f"{command} ".startswith(f"{harmless} ") for harmless in HARMLESS_COMMANDS):
        return None
    if command.startswith("gh api"):
        return "gh api can do anything that your GitHub account can, such as push a workflow that runs"
    if _RUNNERS.fullmatch(program):
        return f"{program} can be made to run other commands, so the rule may amount to a shell"
    return f"ways cannot tell whether {program} can be made to run other commands"


def rules_for(program: str, script: str) -> list[str]:
    """The recommendable rules for a script's calls of a program."""
    if program in HARMLESS_COMMANDS:
        return [f"Bash({program}:*)"]
    rules = {command: f"Bash({command}:*)" for command in HARMLESS_COMMANDS}
    rules |= {command: f"Bash({command})" for command in _HARMLESS_ALONE}
    return [
        rule
        for command, rule in rules.items()
        if command.startswith(f"{program} ") and re.search(rf"\b{command}(?![\w-])", script)
    ]
