"""The `ways` command: one file for each subcommand, which parses and prints and nothing more."""

import sys


def main() -> None:
    if sys.argv[1:] == ["hook"]:
        from ways import client

        client.main()
    from ways.cli import dispatch

    dispatch.main(sys.argv[1:])
