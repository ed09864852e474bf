"""The `ways` command: a file for each subcommand or subject, which parses and prints and nothing more."""

import sys


def main() -> None:
    # Stray arguments must not reach argparse: it exits 2 on them, which would block the session.
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
        from ways.cli import hook

        hook.run(None)
    if sys.argv[1:2] == ["git-view"]:  # for the shell library, which cannot wait for the parser to load
        from ways.scripts import git_views

        sys.exit(git_views.main())
    from ways.cli import dispatch

    dispatch.main(sys.argv[1:])
