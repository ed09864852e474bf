"""Keeps the engine warm. It is only a cache: it runs no scripts, and keeps no session's environment."""

import json
import os
import resource
import select
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

from ways import link
from ways.base.errors import log_unexpected

IDLE_SECONDS = 30 * 60
_TIDY_SECONDS, _LOOK_AROUND_SECONDS = 3, 30
_SPARE_THREADS = 2
_LARGE_QUESTION, _BLOAT_MB = 100_000, 40
_CLIENT_SECONDS = 600  # the longest that the host lets a hook live


class Daemon:
    """Each thread accepts and then serves a connection, so no question waits for a hand-over."""

    def __init__(self, path: str, listener: socket.socket, lock: int) -> None:
        self.path, self.listener, self.lock = path, listener, lock
        self.socket_inode = os.stat(path).st_ino
        self.stamp = link.code_stamp().encode()
        self.started = self.last_asked = time.time()
        self.sources_checked = 0.0
        self.requests = self.accepting = self.serving = 0
        self.guard = threading.RLock()
        self.retired = threading.Event()

    def run(self) -> NoReturn:
        self.add_thread()
        tidied, busy = 0, True
        while not self.retired.wait(_TIDY_SECONDS if busy else _LOOK_AROUND_SECONDS):
            if busy := self.requests != tidied:
                tidied = self.requests
                _return_free_memory()
            if not self.owns_socket() or (not self.serving and time.time() - self.last_asked > IDLE_SECONDS):
                self.retire()
        time.sleep(0.05)  # for clients that had already connected
        while self.serving:
            time.sleep(0.05)
        os._exit(0)

    def owns_socket(self) -> bool:
        with suppress(OSError):
            return os.stat(self.path).st_ino == self.socket_inode
        return False

    def retire(self) -> None:
        """Make way for a successor at once, and end when the questions in hand are answered."""
        with self.guard:
            if not self.retired.is_set():
                if self.owns_socket():
                    os.unlink(self.path)
                os.close(self.lock)
                self.retired.set()

    def add_thread(self) -> None:
        self.accepting += 1
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            connection, _ = self.listener.accept()
            with self.guard:
                self.accepting -= 1
                self.serving += 1
                if not self.accepting:
                    self.add_thread()
            try:
                with connection, suppress(ConnectionError, TimeoutError):
                    self.serve(connection)
            except Exception as error:
                log_unexpected(error)
            with self.guard:
                self.serving -= 1
                if self.accepting >= _SPARE_THREADS:
                    return
                self.accepting += 1

    def serve(self, connection: socket.socket) -> None:
        connection.settimeout(_CLIENT_SECONDS)
        kind, question = link.receive(connection)
        if kind != b"Q":
            if kind == b"E":
                connection.dup().detach()  # stays open until we have ended, which is how the asker knows
                self.retire()
            return link.send(connection, b"A", json.dumps(self.status()).encode())
        if not question.startswith(self.stamp + b"\0") or self.sources_changed():
            self.retire()
            return link.send(connection, b"X")
        self.requests += 1
        self.last_asked = time.time()
        before = _peak_mb()
        from ways.transport import service  # not sooner, so that we are heard from while the engine loads

        if not _has_left(connection):  # or it gave up on us, and has answered for itself
            service.answer_client(connection, question)
        if len(question) > _LARGE_QUESTION and _peak_mb() - before > _BLOAT_MB:
            self.retire()  # the allocator would keep that memory for as long as we live

    def sources_changed(self) -> bool:
        """For edits in a checkout; an upgrade shows in the client's stamp."""
        if time.time() - self.sources_checked < 1:
            return False
        self.sources_checked = time.time()
        modules = [module for name, module in list(sys.modules.items()) if name.startswith("ways.")]
        try:
            return any(os.stat(m.__file__).st_ctime > self.started for m in modules if m.__file__)
        except OSError:
            return True

    def status(self) -> dict[str, object]:
        seconds = round(time.time() - self.started)
        return {
            "pid": os.getpid(),
            "seconds": seconds,
            "requests": self.requests,
            "peak_mb": _peak_mb(),
            "socket": self.path,
        }


def _return_free_memory() -> None:
    """glibc keeps what dropped catalogs have freed, some 30 MB, unless it is asked."""
    from ctypes import CDLL

    if trim := getattr(CDLL(None), "malloc_trim", None):
        trim(0)


def _peak_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def _has_left(connection: socket.socket) -> bool:
    """A client says nothing between its question and our reply, so anything readable is its leaving."""
    watcher = select.poll()
    watcher.register(connection, select.POLLIN)
    return bool(watcher.poll(0))


def main() -> None:
    sys.setswitchinterval(0.0002)  # so that one session's large catalog does not hold up another's event
    daemon = Daemon(sys.argv[1], socket.socket(fileno=int(sys.argv[2])), int(sys.argv[3]))
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=daemon.retire).start())
    daemon.run()
