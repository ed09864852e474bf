"""Wire ways into Claude Code or Codex, and fetch the model for matching by meaning.

For Claude Code this writes a plugin folder of our own and never edits settings.json. For Codex it appends
to hooks.json. It is safe to run again.
"""

import argparse

from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.cli.output import print_json, say
from ways.hosts import registry

EXAMPLE = "ways install\nways install --host codex\nways install --print   # the hooks, to paste yourself"


def add_host(parser: argparse.ArgumentParser) -> None:
    about = "the coding agent (default: %(default)s)"
    parser.add_argument("--host", choices=registry.HOSTS, default=registry.DEFAULT.name, help=about)


def configure(parser: argparse.ArgumentParser) -> None:
    add_host(parser)
    parser.add_argument("--print", action="store_true", help="print the hooks as JSON and change nothing")
    parser.add_argument("--no-model", action="store_true", help="do not fetch the model")


def run(args: argparse.Namespace) -> int:
    setup = registry.setup(registry.HOSTS[args.host])
    if args.print:
        print_json(setup.shell_hooks())
        return 0
    import compileall

    from ways.engine import step_calls

    project = current_project()
    for line in setup.install(project.root):
        say(line)
    step_calls.refresh_stubs(project)
    # uv leaves this to the first run. On a full disk Python can then write half a file, and never mend it.
    compileall.compile_dir(places.PACKAGE, quiet=2)
    if not args.no_model:
        _prepare_meaning()
    return 0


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
