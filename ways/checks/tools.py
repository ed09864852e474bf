"""The checks of tools that a table describes: a finding quotes the command and lists the evidence."""

import re
from dataclasses import replace

from ways.checks import verbs
from ways.checks.call import Call
from ways.checks.evidence import Evidence, listing
from ways.checks.verbs import Kind
from ways.checks.wording import listed, masked
from ways.session.findings import Finding, Loss
from ways.shell import SimpleCommand
from ways.shell.word import UNKNOWN

CLAIMS = {
    Kind.UNLISTED: "is not known to only look, so it may change something.",
    Kind.CHANGES: "can change something that git does not track.",
    Kind.FINAL: "can do something that neither git nor `ways undo` can take back.",
    Kind.DESTROYS: "can delete or overwrite something that neither git nor `ways undo` can bring back.",
}
_WARNING = "**Warning: this looks like PRODUCTION:** {}. Get the user's go-ahead for each change."
_PRODUCTION = {"prod", "production", "prd", "live"}


def looks_at_command(check: str, command: SimpleCommand) -> bool:
    use = verbs.use_of(command)
    if not use or check not in use.table.check:
        return False
    return verbs.kind_of(use, use.table.check[check]) is not Kind.LOOKS


def run(check: str, call: Call) -> Finding:
    found = Evidence(call, check)
    kind = verbs.kind_of(found.use, found.rules)
    return finding(found, kind, CLAIMS[kind])


def finding(found: Evidence, kind: Kind, claim: str) -> Finding:
    """A change is known by its evidence; one that is final or has an unsettled target, by its words too."""
    call, use = found.call, found.use
    statements = tuple(found.values("_text"))  # one can hold a password
    use = replace(use, words=tuple("..." if word.endswith(statements) else word for word in use.words))
    effects = [effect for pattern, effect in found.rules.effects.items() if verbs.fits(pattern, use)]
    lines = [f"{use.quoted()} {claim}", *effects, *listing(found.listed, found.commands)]
    lines += dict.fromkeys(found.gaps)
    named = [masked(clue.value) for clue in found.listed if not clue.is_secret]
    others = [word for _, other in found.commands for word in other.without_secrets()]
    production = like_production([*named, *others, *use.without_secrets()[1:]], call)
    if production:
        lines.append(_WARNING.format(listed(production)))
    stake = [*map(repr, found.listed), *others, *production]
    is_unsettled = any(UNKNOWN in clue.value for clue in found.listed)
    if kind >= Kind.FINAL or is_unsettled:
        written = [word.written for word in call.command.written.words]
        stake += [*use.words, *written, call.command.stdin or ""]
    if kind >= Kind.FINAL or is_unsettled or not found.listed:
        stake += [use.words[0], call.command.folder or ""]
    loss = Loss.FINAL if kind >= Kind.FINAL else Loss.RECOVERABLE
    return Finding("\n".join(lines), (f"target {stake}",), loss=loss)


def like_production(names: list[str], call: Call) -> list[str]:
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
