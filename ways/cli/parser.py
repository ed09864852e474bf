"""The argument parser of every command."""

import argparse
from typing import Any, NoReturn

from ways.base import screen
from ways.base.errors import WaysError


class Formatter(argparse.RawDescriptionHelpFormatter):
    def _format_action(self, action: argparse.Action) -> str:
        """argparse itself would list a hidden subcommand."""
        return "" if action.help == argparse.SUPPRESS else super()._format_action(action)


class Parser(argparse.ArgumentParser):
    raises = False  # bad usage is reported like any other failure, not as a usage text and exit 2

    def error(self, message: str) -> NoReturn:
        if self.raises:
            raise WaysError(f"{message}; see `{self.prog} --help`")
        super().error(screen.line(message))

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        """argparse suggests a choice itself only from Python 3.14 on."""
        if self.raises and action.choices and value not in action.choices:
            from difflib import get_close_matches

            for close in get_close_matches(value, list(action.choices), n=1):
                raise WaysError(f'unknown {action.dest} "{value}"; did you mean "{close}"?')
        super()._check_value(action, value)
