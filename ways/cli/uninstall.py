"""Remove what `ways install` added, and undo's copies. Your ways, config and trust are kept."""

import argparse
import shutil

from ways import link
from ways.base import places
from ways.base.project import current_project
from ways.cli.install import add_host
from ways.cli.output import say
from ways.hosts import registry
from ways.journal import copies
from ways.transport import starting

EXAMPLE = "ways uninstall\nways uninstall --host codex"
_KEPT = "Your ways, config, trust and log are kept, and so is any `ways` package that you installed."


def configure(parser: argparse.ArgumentParser) -> None:
    add_host(parser)


def run(args: argparse.Namespace) -> int:
    from ways.steps import stubs

    host, project = registry.HOSTS[args.host], current_project().root
    surveys = registry.surveys(project)
    pasted = " and ".join(map(places.pretty, surveys[host].pasted_in))
    others = [one for one, survey in surveys.items() if survey.is_installed and one is not host]
    is_last = not pasted and not others
    # These go first, since our code may go with a marketplace's plugin.
    stopped = is_last and starting.stop(link.address()) is not None
    if host is registry.DEFAULT:
        stubs.remove()
    removed, notes, is_complete = registry.setup(host).uninstall(project)
    if is_last and is_complete:
        removed += _remove_shared()

    for thing in removed:
        say(f"Removed {thing}.")
    if stopped:
        say("Stopped the daemon.")
    if not removed:
        say("Nothing was removed.")
    for other in others:
        say(f"ways is still wired into {other.title}, so any model and daemon were kept for it.")
        say(f"`ways uninstall{other.option}` removes that too.")
    if pasted:
        say(f"ways is still wired in {pasted}, so any model was kept for it.")
        say(f"To finish, remove its hooks there and run `ways uninstall{host.option}` again.")
    if is_last:
        say("Any hooks that you pasted into another project's settings still run, and now match by words.")
    for line in (_KEPT, *notes):
        say(line)
    return 0


def _remove_shared() -> list[str]:
    """Remove what serves every host, and name what a person would miss."""
    shutil.rmtree(places.state() / "bin", ignore_errors=True)
    removed = ["the journal, with its copies of your files"] if copies.forget() else []
    cache = places.cache()
    if cache.is_symlink():  # what it points to may hold more than our files
        cache.unlink()
    elif cache.exists():
        shutil.rmtree(cache)
    else:
        return removed
    return [*removed, f"the cache {places.pretty(cache)}, with any model and packs in it"]
