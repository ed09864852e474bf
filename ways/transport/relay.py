"""The mod's resident child. It passes events to the daemon, and only immediate answers back.

A line is a letter, an event's number, a space and a body.

    from the mod    Q the payload    K it has taken the answer    C it could not
    to the mod      A the answer     H hand the event to the command hook    W we are still waiting

Event 0 is our hello: the number of this protocol, and a token. Whatever needs a script, a new daemon or newer
code is handed over. A launch waits for the hello, so until then this imports as little as `client.py` does.
"""

import posix
import select
import time
from _socket import socket

from ways import link

PROTOCOL = 1
_BEAT_SECONDS = 0.5  # the mod takes a longer silence for a frozen relay
_LONGEST_WAIT = 6.0  # seconds; the mod's own time runs out at 10, and does not while the command hook works
_HAS_GUIDANCE = b'"hookSpecificOutput"'


class Relay:
    def __init__(self, path: str, token: str) -> None:
        self._path = path
        self._token = token
        self._stamp = link.code_stamp()
        self._asked: dict[socket, tuple[bytes, float]] = {}  # each with its event's number, and when
        self._unconfirmed: dict[bytes, socket] = {}
        self._unread = b""

    def run(self) -> None:
        """Until the mod has gone, or ways is replaced."""
        while True:
            watched: list[int | socket] = [0, *self._asked]
            ready, _, _ = select.select(watched, [], [], _BEAT_SECONDS if self._asked else None)
            for connection in self._asked.keys() & ready:
                self._pass_back(connection)
            if 0 in ready and not self._listen():
                return
            self._look_after_slow_ones()

    def _listen(self) -> bool:
        data = posix.read(0, 1 << 20)
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            head, _, body = line.partition(b" ")
            kind, number = head[:1], head[1:]
            if kind != b"Q":
                self._settle(number, taken=kind == b"K")
            elif link.code_stamp() == self._stamp:
                self._pass_on(number, body)
            else:
                return False
        return bool(data)

    def _pass_on(self, number: bytes, payload: bytes) -> None:
        question = link.question("hook", payload, f"{self._token}.{number.decode()}")
        try:
            self._asked[link.ask(self._path, question)] = number, time.monotonic()
        except OSError:
            _say(b"H", number)

    def _pass_back(self, connection: socket) -> None:
        try:
            kind, answer = link.receive(connection)
        except OSError:
            kind, answer = b"", b""
        if kind != b"A":
            self._hand_over(connection)
            return
        number, _ = self._asked.pop(connection)
        _say(b"A", number, answer)
        self._unconfirmed[number] = connection
        if _HAS_GUIDANCE not in answer:
            self._settle(number, taken=True)

    def _settle(self, number: bytes, taken: bool) -> None:
        """Hanging up without a word makes the daemon take its answer back."""
        connection = self._unconfirmed.pop(number, None)
        if connection:
            try:
                if taken:
                    link.send(connection, b"K")
            except OSError:
                pass  # it had nothing to take back, and has not waited
            finally:
                connection.close()

    def _hand_over(self, connection: socket) -> None:
        number, _ = self._asked.pop(connection)
        connection.close()
        _say(b"H", number)

    def _look_after_slow_ones(self) -> None:
        for connection, (_, since) in list(self._asked.items()):
            waited = time.monotonic() - since
            if waited < _BEAT_SECONDS:
                continue
            from ways.transport import starting

            _say(b"W", b"0")
            if waited > _LONGEST_WAIT or starting.abandon_if_frozen(self._path):
                self._hand_over(connection)
            _say(b"W", b"0")


def _say(kind: bytes, number: bytes, body: bytes = b"") -> None:
    link.write_out(kind + number + b" " + body + b"\n")


def _is_turned_off() -> bool:
    """Few configs have the key, and reading one properly takes several times as long as our start."""
    folder = link.setting("XDG_CONFIG_HOME") or f"{link.setting('HOME')}/.config"
    if folder.startswith("/"):
        try:
            with open(f"{folder}/agent-ways/config.yaml", "rb") as file:
                if b"mod" not in file.read().lower().replace(b"model", b""):
                    return False
        except OSError:
            return False
    import site

    site.main()
    from ways.catalog import config

    return not config.personal().mod


def main() -> None:
    path = link.address()
    if not path or link.switched_on("WAYS_NO_DAEMON") or link.switched_on("WAYS_QUIET") or _is_turned_off():
        return
    token = link.new_token()
    _say(b"A", b"0", f"{PROTOCOL} {token}".encode())
    if not posix.access(path, posix.F_OK):
        from ways.transport import starting

        starting.start(path)  # while the client is still launching, so that the session's start need not wait
    Relay(path, token).run()
