"""The hook's process. Installed hooks name `main`, and nothing imports it."""

import posix
import sys

from ways import link


def main() -> None:
    """Exit 0 whatever happens, and skip the interpreter's clean-up, which takes longer than our work."""
    try:
        if sys.argv[1:] == ["relay"]:
            from ways.transport import relay

            relay.main()
        elif unanswered := link.try_hook():
            from ways.transport import asking

            asking.hook(*unanswered)
    finally:
        posix._exit(0)
