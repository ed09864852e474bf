"""The longest waits: a catalog that no daemon has read and no model has embedded."""

import shutil
import time

from benchmarks.rig import Rig

TYPING = 1.0  # seconds between the start of a session and its first prompt
LATER_EVENTS = 15


def measure_cold(rig: Rig) -> None:
    """The rig's own ways are the new ones. Each line is of one run, since a second would be warm."""
    _forget(rig)
    _show("cold, a prompt alone", rig.hook("prompt")())
    _while_embedding(rig)

    _forget(rig)
    _show("cold, SessionStart", rig.hook("SessionStart")())
    time.sleep(TYPING)
    _show("  then a prompt", rig.hook("prompt")())

    _forget(rig)
    _show("cold, a Bash call alone", rig.hook("Bash")())

    _forget(rig)
    aside = rig.roots["shipped"].rename(rig.root / "aside")
    rig.hook("prompt")()
    aside.rename(rig.roots["shipped"])
    _show("ways added to a warm daemon, a prompt", rig.hook("prompt")())
    _while_embedding(rig)


def _forget(rig: Rig) -> None:
    """End the daemon, and delete all that it has cached."""
    rig.ways("daemon", "stop")
    for cached in (rig.home / ".cache/ways").iterdir():
        if cached.is_file():
            cached.unlink()
        elif cached.name != "model":
            shutil.rmtree(cached)


def _while_embedding(rig: Rig) -> None:
    kinds = ("Bash", "Edit", "prompt")
    rounds = [[rig.hook(kind)() for kind in kinds] for _ in range(LATER_EVENTS)]
    for kind, seconds in zip(kinds, zip(*rounds, strict=True), strict=True):
        _show(f"  then {kind}, the median of {LATER_EVENTS}", sorted(seconds)[LATER_EVENTS // 2])
        _show(f"  then {kind}, the slowest", max(seconds))


def _show(label: str, seconds: float) -> None:
    print(f"  {label:<42}{seconds * 1000:7.1f} ms", flush=True)
