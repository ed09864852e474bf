"""The one function that runs a process."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Ends the group if this process is killed first: the pipe closes and `read` returns.
_GUARD = 'read _; kill -s KILL -- "-$0"'


class Result(NamedTuple):
    code: int | None  # None if we ended it or it never started
    stdout: str = ""
    stderr: str = ""
    seconds: float = 0.0
    ended: str = ""  # why the code is None: "timeout", "flood", "cancelled" or "unstarted"


def run(
    argv: Sequence[str],
    *,
    cwd: str | Path,
    env: Mapping[str, str],
    timeout: float,
    stdin: bytes | None = None,
    limit: int = 1 << 20,
    cancelled: Callable[[], bool] = lambda: False,
    guarded: bool = True,
    exact: bool = False,
) -> Result:
    """Run in a new process group, all of which is ended on return.

    More than `limit` bytes of stdout ends the run; of stderr, only the last `limit` bytes are kept.
    A `guarded` group is ended even if we are killed, which takes a second process.
    `exact` decodes stdout as file names are decoded, so that no byte is lost.
    """
    started = time.monotonic()
    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    try:
        child = subprocess.Popen(
            argv,
            cwd=cwd,
            env=env,
            stdin=pipe if stdin else null,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        return Result(None, stderr=str(error), ended="unstarted")
    guard = None
    with child:
        try:
            if guarded:
                guard_argv = ["/bin/sh", "-c", _GUARD, str(child.pid)]
                guard = subprocess.Popen(
                    guard_argv, cwd="/", env={}, stdin=pipe, stdout=null, stderr=null, start_new_session=True
                )
            out, err, ended = _collect(child, stdin or b"", started + timeout, limit, cancelled)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            if guard:
                with guard:
                    guard.kill()
    code = None if ended else child.returncode
    stdout = os.fsdecode(bytes(out[:limit])) if exact else out[:limit].decode(errors="replace")
    return Result(code, stdout, err.decode(errors="replace"), time.monotonic() - started, ended)


def _collect(
    child: "subprocess.Popen[bytes]", stdin: bytes, deadline: float, limit: int, cancelled: Callable[[], bool]
) -> tuple[bytearray, bytearray, str]:
    """Read until the process exits. A child that it left behind may hold the pipes open for longer."""
    assert child.stdout and child.stderr
    out, err = bytearray(), bytearray()
    unsent = memoryview(stdin)
    exited, pause = False, 0.0001
    with selectors.PollSelector() as selector:
        selector.register(child.stdout, selectors.EVENT_READ, out)
        selector.register(child.stderr, selectors.EVENT_READ, err)
        if child.stdin:
            os.set_blocking(child.stdin.fileno(), False)
            selector.register(child.stdin, selectors.EVENT_WRITE)
        while len(out) <= limit:
            if not exited and child.poll() is not None:
                exited, deadline = True, time.monotonic() + 0.05
            if time.monotonic() >= deadline:
                return out, err, "" if exited else "timeout"
            if cancelled():
                return out, err, "cancelled"
            if not selector.get_map():
                if exited:
                    return out, err, ""
                time.sleep(pause := min(pause * 2, 0.02))
                continue
            for key, _ in selector.select(0.02):
                if key.data is None and child.stdin:
                    try:
                        unsent = unsent[os.write(key.fd, unsent[:65536]) :]
                    except BrokenPipeError:
                        unsent = unsent[:0]
                    if not unsent:
                        selector.unregister(child.stdin)
                        child.stdin.close()
                elif chunk := os.read(key.fd, 65536):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            del err[:-limit]
    return out, err, "flood"
