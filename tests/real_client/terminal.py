"""The real Claude Code in a terminal, for what `claude -p` cannot do: Esc, /rewind, /cd and teammates."""

import time

import pexpect
import pyte

ROWS, COLUMNS = 60, 160
ESCAPE, ENTER, UP = "\x1b", "\r", "\x1b[A"


class Terminal:
    """Started in a Sandbox, so with its cleared environment, scratch HOME and mock API."""

    def __init__(self, sandbox, script=(), agents=None, args=(), env=None, trusted=(), columns=COLUMNS):
        self.api = sandbox.api
        self.api.load(script, agents)
        folders = {str(folder): {"hasTrustDialogAccepted": True} for folder in (sandbox.project, *trusted)}
        first_run_answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [sandbox.env["ANTHROPIC_API_KEY"]]},
            "projects": folders,
        }
        sandbox.write("home/.claude.json", first_run_answers)
        self._screen = pyte.Screen(columns, ROWS)
        self._stream = pyte.ByteStream(self._screen)
        self._process = pexpect.spawn(
            sandbox.claude,
            ["--permission-mode", "default", *args],
            cwd=str(sandbox.project),
            env={**sandbox.env, "TERM": "xterm-256color", **(env or {})},
            dimensions=(ROWS, columns),
        )

    def __enter__(self):
        try:
            self.wait_for("❯")  # noqa: RUF001
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).strip()

    @property
    def cells(self):
        return [[self._screen.buffer[y][x] for x in range(self._screen.columns)] for y in range(ROWS)]

    def pause(self, seconds):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                self._stream.feed(self._process.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.pause(0.05)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def press(self, key):
        self._process.send(key)
        self.pause(0.5)

    def submit(self, text):
        self.press(text)
        self.wait_for(text)
        self.press(ENTER)

    def requests(self, lane="main"):
        return [request for request in self.api.requests if request.lane == lane]
