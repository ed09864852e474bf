"""The link to the daemon: its address, the messages, and a hook's first try.

Every hook loads this with `python -IS`, so it imports only what the interpreter has built in.
Whatever is not an immediate answer is left to `ways.transport.asking`.

A message is one letter, a four-byte length and a body. The client sends Q (NUL-separated fields, then
an empty one and the payload). The daemon sends any number of J (scripts to run, answered by R), then A
(the answer, confirmed by K once it is written out), or X if its code is out of date. S asks for its
status and E asks it to end.
"""

import _socket
import posix
import sys

# What makes one daemon differ from another, and all that it gets of a session's variables.
ROOTS = (
    "HOME",
    "CLAUDE_CONFIG_DIR",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
    "XDG_RUNTIME_DIR",
)
MAX_PAYLOAD = 32 << 20
PATIENCE = 1.0  # seconds of silence before we ask whether the daemon is alive
FOLDER = __file__.rpartition("/")[0]


def setting(name: str) -> str:
    return posix.environ.get(name.encode(), b"").decode(errors="surrogateescape")


def switched_on(name: str) -> bool:
    return setting(name).lower() not in ("", "0", "false", "no", "off")


def _key(*parts: str) -> str:
    number = int.from_bytes("\0".join(parts).encode(errors="surrogateescape"))
    return f"{number % 0xD6E8FEB86659FD93:016x}"


def installation_key() -> str:
    return _key(FOLDER, sys.executable.rpartition("/")[0])


def code_stamp() -> str:
    """Differs after any reinstall, since each one writes this file anew."""
    found = posix.stat(f"{FOLDER}/link.py")
    return f"{found.st_mtime_ns}-{found.st_ino}"


def private_folder(path: str) -> bool:
    """Make sure of a folder that is ours alone. False if it is a link or someone else's."""
    try:
        try:
            found = posix.lstat(path)
        except FileNotFoundError:
            posix.mkdir(path, 0o700)
            found = posix.lstat(path)
        ours = found.st_mode >> 12 == 0o04 and found.st_uid == posix.getuid()
        if ours and found.st_mode & 0o077:
            posix.chmod(path, 0o700)
        return ours
    except FileExistsError:
        return private_folder(path)
    except OSError:
        return False


def _machine() -> str:
    """Tells apart machines and containers that share a home. A host's name changes with the network."""
    try:
        with open("/etc/machine-id", "rb", buffering=0) as file:
            identity = file.read(32).hex()
    except OSError:
        identity = ""
    return f"{identity}-{posix.stat('/etc').st_dev}"


def address() -> str | None:
    """The socket of the daemon for this user, installation and set of roots.

    /tmp comes last, since an agent's sandbox may write there.
    """
    name = _key(installation_key(), _machine(), *map(setting, ROOTS))
    cache = setting("HOME") and f"{setting('HOME')}/.cache"
    for base in (setting("XDG_RUNTIME_DIR"), cache, "/tmp"):
        folder = f"{base}/ways-{posix.getuid()}"
        fits = len(folder.encode(errors="surrogateescape")) < 80  # a socket's path has at most 103 bytes
        if base[:1] != "/" or not fits:
            continue
        if base == cache and not posix.access(cache, posix.F_OK):
            private_folder(cache)  # or the address would change when another program makes it
        if private_folder(folder):
            return f"{folder}/{name}.sock"
    return None


def ask(path: str, body: bytes, kind: bytes = b"Q") -> _socket.socket:
    link = _socket.socket(_socket.AF_UNIX)
    try:
        link.settimeout(PATIENCE)
        link.connect(path)
        send(link, kind, body)
    except OSError:
        link.close()
        raise
    return link


def send(link: _socket.socket, kind: bytes, body: bytes = b"") -> None:
    link.sendall(kind + len(body).to_bytes(4) + body)


def _exactly(link: _socket.socket, size: int) -> bytes:
    parts = []
    while size:
        if not (part := link.recv(min(size, 1 << 18))):
            raise ConnectionError("the other side has gone")
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def receive(link: _socket.socket) -> tuple[bytes, bytes]:
    head = _exactly(link, 5)
    return head[:1], _exactly(link, int.from_bytes(head[1:]))


def new_token() -> str:
    return f"{posix.getpid()}-{posix.urandom(4).hex()}"


def question(operation: str, payload: bytes, token: str = "") -> bytes:
    """The session's variables go with it, since a check lists those that bear on a command."""
    head = f"{code_stamp()}\0{operation}\0{token or new_token()}".encode()
    return b"\0".join([head, *map(b"=".join, posix.environ.items()), b"", payload])


def write_out(answer: bytes) -> None:
    while answer:
        answer = answer[posix.write(1, answer) :]


def _read_payload() -> bytes:
    parts, size = [], 0
    while part := posix.read(0, 1 << 16):
        if size <= MAX_PAYLOAD:  # past it, keep reading so that the writer sees no broken pipe
            parts.append(part)
        size += len(part)
    return b"".join(parts)


def _under_another_host(payload: bytes) -> bool:
    """Copilot CLI runs Claude Code's hooks and ignores their text.

    Either may be started from the other's shell, so the variables alone do not tell them apart. Only
    Claude Code sends a payload of the session that its variables name.
    """
    if not switched_on("COPILOT_CLI"):
        return False
    session = posix.environ.get(b"CLAUDE_CODE_SESSION_ID", b"")
    return not (switched_on("CLAUDECODE") and session in payload)


def try_hook() -> tuple[bytes, str | None, _socket.socket | None, tuple[bytes, bytes] | None] | None:
    """Pass standard input to the daemon and its answer to standard output, or return how far that got."""
    payload = _read_payload()
    if not payload or switched_on("WAYS_QUIET") or _under_another_host(payload):
        return None
    asked = question("hook", payload)
    path = None if switched_on("WAYS_NO_DAEMON") else address()
    link = reply = None
    if path:
        try:
            link = ask(path, asked)
            reply = receive(link)
        except OSError:
            pass
    if not (link and reply and reply[0] == b"A"):
        return asked, path, link, reply
    write_out(reply[1])
    send(link, b"K")
    return None
