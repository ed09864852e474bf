"""The checks of tools that a table describes: a finding quotes the command and lists the evidence."""

import re
from collections.abc import Iterable
from functools import partial

from ways.checks import evidence, quoting, registry, verbs
from ways.checks.call import Call
from ways.checks.evidence import Evidence
from ways.checks.verbs import Kind, Use
from ways.checks.wording import listed
from ways.session.findings import Finding, Loss
from ways.shell import SimpleCommand
from ways.shell.word import UNKNOWN

_CLAIMS = {
    Kind.UNLISTED: "is not known to only look, so it may change something.",
    Kind.CHANGES: "can change something that git does not track.",
    Kind.FINAL: "can do something that neither git nor `ways undo` can take back.",
    Kind.DESTROYS: "can delete or overwrite something that neither git nor `ways undo` can bring back.",
}
_WARNING = "**Warning: this looks like PRODUCTION:** {}. Get the user's go-ahead for each change."
_PRODUCTION = {"prod", "production", "prd", "live"}


def kind_of(check: str, command: SimpleCommand) -> Kind:
    use = verbs.use_of(command)
    return verbs.kind_of(use, use.table.check[check]) if use and check in use.table.check else Kind.LOOKS


def run(check: str, call: Call) -> Finding | None:
    use = verbs.use_of(call.command) if call.command else None
    if not use or check not in use.table.check:
        return None
    rules = use.table.check[check]
    kind = verbs.kind_of(use, rules)
    if kind is Kind.LOOKS:
        return None
    effects = [effect for pattern, effect in rules.effects.items() if verbs.fits(pattern, use)]
    return finding(call, use, kind, evidence.gather(call, use, rules), effects)


def finding(call: Call, use: Use, kind: Kind, found: Evidence, effects: Iterable[str] = ()) -> Finding:
    """A change is known by its evidence; one that is final or has an unsettled target, by its words too."""
    assert call.command
    lines = [f"{quoting.command(use)} {_CLAIMS[kind]}", *effects, *found.lines()]
    named = [quoting.masked(clue.value) for clue in found.listed if not clue.is_secret]
    production = _production([*named, *quoting.words(use)[1:]], call)
    if production:
        lines.append(_WARNING.format(listed(production)))
    stake = [*map(repr, found.listed), *found.switches, *production]
    is_unsettled = any(UNKNOWN in clue.value for clue in found.listed)
    if kind >= Kind.FINAL or is_unsettled:
        stake += [
            *use.words,
            *(word.written for word in call.command.written.words),
            call.command.stdin or "",
        ]
    if kind >= Kind.FINAL or is_unsettled or not found.listed:
        stake += [use.words[0], call.command.folder or ""]
    loss = Loss.FINAL if kind >= Kind.FINAL else Loss.RECOVERABLE
    return Finding("\n".join(lines), (f"target {stake}",), loss=loss)


def _production(names: list[str], call: Call) -> list[str]:
    marked = set(call.event.environment.get("WAYS_PRODUCTION", "").replace(",", " ").split())
    return [
        name
        for name in dict.fromkeys(names)
        if marked & {name, *re.split("[:/=]", name)} or (" " not in name and _sounds_like_production(name))
    ]


def _sounds_like_production(name: str) -> bool:
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    pairs = zip(["", *words], words, strict=False)
    return any(word in _PRODUCTION and before not in ("non", "pre", "not") for before, word in pairs)


def precheck(check: str) -> registry.Precheck:
    return registry.Precheck(partial(run, check), lambda command: kind_of(check, command) is not Kind.LOOKS)


PRECHECKS = {name: precheck(name) for name, module in registry.MODULES.items() if module == "tools"}
