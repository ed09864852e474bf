"""Print a script that gives your shell tab completion for ways."""

import argparse

EXAMPLE = """ways completion bash > ~/.local/share/bash-completion/completions/ways
ways completion zsh > "${fpath[1]}/_ways"
ways completion fish > ~/.config/fish/completions/ways.fish"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(args: argparse.Namespace) -> int:
    import shtab

    from ways.cli.dispatch import COMMANDS, build_parser

    print(shtab.complete(build_parser(COMMANDS), args.shell))
    return 0
