"""Wire ways into Claude Code, and fetch the model for matching by meaning.

This writes a plugin folder of our own and never edits settings.json. It is safe to run again.
"""

import argparse
import shlex

from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.cli.output import print_json, say
from ways.hosts.claude import marketplace, mod_folder, own_copy, plugin, settings

EXAMPLE = "ways install\nways install --print   # the hooks, for your own settings.json"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--print", action="store_true", help="print the hooks as JSON and change nothing")
    parser.add_argument("--no-model", action="store_true", help="do not fetch the model")


def run(args: argparse.Namespace) -> int:
    if args.print:
        print_json(plugin.shell_hooks())
        return 0
    import compileall

    from ways.engine import step_calls

    _wire()
    # uv leaves this to the first run. On a full disk Python can then write half a file, and never mend it.
    compileall.compile_dir(places.PACKAGE, quiet=2)
    step_calls.refresh_stubs(current_project())
    if not args.no_model:
        _prepare_meaning()
    return 0


def _wire() -> None:
    if own_copy.plugin_root():
        mod_folder.install()
        say("This copy belongs to the marketplace's plugin, which is wired already.")
        return
    plugin.install()
    mod_folder.install()
    say(f"Installed in {places.pretty(places.plugin())}. It takes effect in new Claude Code sessions.")
    project = current_project().root
    if rival := marketplace.serving(project, settings.read_all(project)):
        say(f"Claude Code loads {rival.key} in its place, until you run `{shlex.join(rival.removal)}`.")


def _prepare_meaning() -> None:
    from ways.catalog import layers
    from ways.matching import index
    from ways.matching.meaning import model

    catalog = layers.load(current_project())
    if not catalog.config.semantic:
        return
    try:
        if model.can_run() and not catalog.config.model:
            model.fetch()
    except WaysError as error:
        say(f"Model: {error}.")
        return
    index.of(catalog).meaning.wait()
    say(f"Model: {model.status(catalog.config.model)[1]}")
