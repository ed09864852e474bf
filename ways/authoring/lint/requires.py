"""`requires:` against the programs that a way's scripts call."""

import re
from collections.abc import Iterator

from ways.authoring import advice
from ways.authoring.lint import repair
from ways.authoring.lint.problem import Edit, LintProblem, warning
from ways.catalog.way import Way
from ways.hosts import permissions


def check(way: Way, called: set[str], scripts_text: str) -> Iterator[LintProblem]:
    field = way.fields.get("requires") or way.fields.get("macro")
    line = field.line if field else 1
    rules = []
    for text in way.scripts.requires:
        if rule := permissions.parse(text):
            rules.append(rule)
        else:
            example = f"Bash({text if text in advice.HARMLESS_COMMANDS else 'git status'}:*)"
            yield warning(way.path, line, f'requires: "{text[:80]}" is not a permission rule like {example}')
    missing = sorted(name for name in called if not any(permissions.names_program(r, name) for r in rules))
    safe, others, additions = [], [], []
    for name in missing:
        if advised := advice.rules_for(name, scripts_text):
            safe.append(name)
            additions += advised
        else:
            others.append(name)
    if safe:
        message = f"requires: lacks {', '.join(safe)}, which its script calls; add {', '.join(additions)}"
        yield warning(way.path, line, message, _adding(way, additions))
    if others:
        message = (
            f"requires: lacks {', '.join(others)}, which its script calls; list the exact command, as in "
            f"Bash({others[0]} ARGUMENTS), since a rule for every use may amount to a shell"
        )
        yield warning(way.path, line, message)


def _adding(way: Way, additions: list[str]) -> Edit | None:
    """The first edit that adds the rules and leaves all else reading as it did."""
    others = way.fields.keys() - {"requires"}
    for edit in _candidates(way, additions):
        after = repair.preview(way, edit)
        if (
            after
            and sorted(after.scripts.requires) == sorted([*way.scripts.requires, *additions])
            and len(after.problems) == len(way.problems)
            and after.fields.keys() - {"requires"} == others
        ):
            return edit
    return None


def _candidates(way: Way, additions: list[str]) -> Iterator[Edit]:
    quoted = ", ".join(f'"{rule}"' for rule in additions)
    field = way.fields.get("requires")
    if not field:
        beside = way.fields.get("macro") or next(iter(way.fields.values()), None)
        if beside:
            indent = re.split(r"\S", repair.line_of(way, beside.line))[0]
            yield Edit(beside.line, "", f"{indent}requires: [{quoted}]")
        return
    line = repair.line_of(way, field.line)
    head = re.split(r"\s+#", line)[0].rstrip()
    if head.endswith("]"):
        start = head[:-1].rstrip().removesuffix(",")
        comma = ", " if way.scripts.requires else ""
        yield Edit(field.line, head, f"{start}{comma}{quoted}]")
    elif not head.endswith((":", "[")):
        end = head[-1] if head[-1] in "\"'" else ""
        yield Edit(field.line, head, f"{head.removesuffix(end)}, {', '.join(additions)}{end}")
    elif not way.scripts.requires:
        yield Edit(field.line, head, f"{head} [{quoted}]")
    elif start_of_item := re.match(r"\s*(- +)?", repair.line_of(way, field.line + 1)):
        lead, dash = start_of_item[0], start_of_item[1]
        comma = "" if dash else ","
        items = [f'{lead}"{rule}"{comma}' for rule in additions]
        yield Edit(field.line + 1, "", "\n".join(items))
