"""Wire ways into Claude Code or Codex, and fetch the model for matching by meaning.

For Claude Code this writes a plugin folder of our own and never edits settings.json. For Codex it appends
to hooks.json. It is safe to run again.
"""

import argparse
import shlex
import sys
from pathlib import Path

from ways.base import places
from ways.base.errors import WaysError
from ways.base.project import current_project
from ways.cli.output import print_json, say
from ways.hosts import versions
from ways.hosts.claude import marketplace, mod_folder, own_copy, plugin, settings
from ways.hosts.codex import age, hook_script, hooks_file
from ways.hosts.codex import wiring as codex_wiring

EXAMPLE = "ways install\nways install --host codex\nways install --print   # the hooks, to paste yourself"


def add_host(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", choices=("claude", "codex"), default="claude", help="the coding agent (default: claude)"
    )


def configure(parser: argparse.ArgumentParser) -> None:
    add_host(parser)
    parser.add_argument("--print", action="store_true", help="print the hooks as JSON and change nothing")
    parser.add_argument("--no-model", action="store_true", help="do not fetch the model")


def run(args: argparse.Namespace) -> int:
    if args.print:
        print_json(codex_wiring.shell_hooks() if args.host == "codex" else plugin.shell_hooks())
        return 0
    import compileall

    from ways.engine import step_calls

    if args.host == "codex":
        _wire_codex()
    else:
        _wire_claude()
        step_calls.refresh_stubs(current_project())
    # uv leaves this to the first run. On a full disk Python can then write half a file, and never mend it.
    compileall.compile_dir(places.PACKAGE, quiet=2)
    if not args.no_model:
        _prepare_meaning()
    return 0


def _wire_codex() -> None:
    where = places.pretty(hooks_file.users())
    if codex_wiring.install():
        say(f"Installed in {where}. It takes effect in new Codex sessions.")
        say("Codex will ask you to approve the hooks once. Until then it skips them, in `codex exec` too.")
    else:
        say(f"Already installed in {where}. Any approval that you gave in Codex still holds.")
    if problem := age.problem(versions.installed("codex")):
        say(f"{problem}. Please {age.FIX}.")


def _wire_claude() -> None:
    if own_copy.plugin_root():
        mod_folder.install()
        if hook_script.runs_a_copy_in(Path(sys.prefix).parent):  # an earlier version, which will be deleted
            hook_script.install()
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
