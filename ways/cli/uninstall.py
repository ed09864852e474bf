"""Remove what `ways install` added. Your ways, config and trust are kept."""

import argparse
import shutil

from ways import client, lifetime, places
from ways.cli.output import say
from ways.host import plugin

EXAMPLE = "ways uninstall"


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    from ways.steps import hook

    removed = plugin.uninstall()
    hook.remove_stubs()
    lifetime.stop(client.address())
    for folder in (places.cache(), places.state() / "bin"):
        shutil.rmtree(folder, ignore_errors=True)
    where = places.pretty(places.plugin())
    say(
        f"Removed {where} and the model. Your ways, config and trust are kept."
        if removed
        else "Nothing was installed."
    )
    return 0
