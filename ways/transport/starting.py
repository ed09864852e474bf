"""Starting, finding and stopping the daemon.

Whoever holds the lock file beside the socket owns the socket. A client takes the lock, binds the socket
and hands both to the new daemon, so a question can be sent at once and racing clients start only one.
"""

import _socket
import json
import os
import sys
import time
from contextlib import closing, suppress
from typing import Any

from ways import link
from ways.base.errors import WaysError

_START_SECONDS = 2.0
_DAEMON_ENVIRONMENT = {"MALLOC_ARENA_MAX": "2", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Unreachable(WaysError):
    """This process may not use sockets, whatever the daemon's state."""


def reach(path: str, question: bytes) -> _socket.socket:
    """Send a question to the daemon, starting one if need be. Raises OSError."""
    deadline = time.monotonic() + _START_SECONDS
    while True:
        try:
            return link.ask(path, question)
        except (FileNotFoundError, ConnectionError, BlockingIOError):
            if time.monotonic() > deadline:
                os.unlink(f"{path}.lock")  # its holder has lost its socket; let the next client start afresh
                raise
        if not start(path):
            time.sleep(0.01)


def start(path: str) -> bool:
    """False if another process holds the lock."""
    import fcntl
    import subprocess

    lock = os.open(f"{path}.lock", os.O_CREAT | os.O_RDWR, 0o600)
    listener = _socket.socket(_socket.AF_UNIX)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        with suppress(FileNotFoundError):
            os.unlink(path)
        listener.bind(path)
        listener.listen(256)
        passed = (*link.ROOTS, "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
        parent = os.path.dirname(link.FOLDER)
        code = f"import sys;sys.path.append({parent!r});from ways.transport.daemon import main;main()"
        subprocess.Popen(
            [sys.executable, "-I", "-X", "utf8", "-c", code, path, str(listener.fileno()), str(lock)],
            env={name: os.environ[name] for name in passed if name in os.environ} | _DAEMON_ENVIRONMENT,
            pass_fds=(listener.fileno(), lock),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
        ).returncode = 0  # we never wait for it
        return True
    finally:
        listener.close()
        os.close(lock)


def _control(path: str | None, kind: bytes) -> dict[str, Any] | None:
    if not path:
        return None
    try:
        with closing(link.ask(path, b"", kind)) as connection:
            said = dict(json.loads(link.receive(connection)[1]))
            if kind == b"E":
                with suppress(OSError):  # it may take longer, if it still has questions in hand
                    connection.recv(1)  # returns when the daemon has ended
            return said
    except (FileNotFoundError, ConnectionError):
        return None
    except PermissionError:
        raise Unreachable(
            "this shell may not open the daemon's socket, as in Claude Code's Bash sandbox; "
            "run the command in a terminal of your own"
        ) from None


def status(path: str | None) -> dict[str, Any] | None:
    """None if no daemon is running. Raises TimeoutError if one is there and does not answer."""
    return _control(path, b"S")


def stop(path: str | None) -> dict[str, Any] | None:
    """Returns its last status, or None if none was running."""
    try:
        return _control(path, b"E")
    except TimeoutError:
        assert path
        _abandon(path)
        return {}


def abandon_if_frozen(path: str) -> bool:
    try:
        status(path)
    except (TimeoutError, BlockingIOError):
        _abandon(path)
        return True
    return False


def _abandon(path: str) -> None:
    """The next client starts a new daemon. This one, if it ever wakes, finds its socket gone and ends."""
    for name in (f"{path}.lock", path):
        with suppress(FileNotFoundError):
            os.unlink(name)
