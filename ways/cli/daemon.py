"""Look at or stop the background process that keeps ways fast. The next hook starts it again."""

import argparse

from ways import link
from ways.base.errors import WaysError
from ways.cli.output import add_json, count, print_json, say
from ways.transport import starting

EXAMPLE = "ways daemon status"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("status", "stop"), default="status")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    stopping = args.action == "stop"
    try:
        status = (starting.stop if stopping else starting.status)(link.address())
    except TimeoutError:
        raise WaysError("the daemon does not answer; `ways daemon stop` makes way for a new one") from None
    if args.json:
        print_json({"running": status is not None and not stopping, **(status or {})})
    elif status is None:
        say("not running")
    elif stopping:
        say("stopped")
    else:
        served = count(status["requests"], "request")
        memory = f"at most {status['peak_mb']} MB"
        say(f"running: pid {status['pid']}, {status['seconds']:,} s, {served}, {memory}")
    return 0
