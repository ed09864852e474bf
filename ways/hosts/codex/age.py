"""Whether a Codex is too old for our holds."""

from ways.hosts import versions

OLDEST = (0, 168, 0)  # the first whose payloads show the folder that a command runs in
FIX = f"update Codex to {versions.spell(OLDEST)} or later"
_FROM_SOURCE = (0, 0, 0)  # what a build with no release number says


def problem(version: versions.Version | None) -> str | None:
    if not version or version == _FROM_SOURCE or version >= OLDEST:
        return None
    return (
        f"Codex {versions.spell(version)} is too old: it does not say which folder a command runs in, "
        "so a command that should be held may go ahead"
    )
