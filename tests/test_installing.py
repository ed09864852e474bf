"""Finding a Python, the plugin's failed builds, and systems that we cannot serve."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

REPO = Path(__file__).parents[1]
NEW_PYTHON = f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'


def program(box, path, text):
    made = box.write(path, text)
    made.chmod(0o755)
    return made


def find_python(box, uv):
    """With no Python on the PATH, nor in a usual folder outside the home."""
    program(box, box.root / "bin/uv", f"#!/bin/sh\n{uv}\n")
    code = f"""source "{REPO}/scripts/environment.sh"
        search_path=$(tr : '\\n' <<<"$search_path" | grep "^{box.root}" | paste -sd :)
        find_python"""
    env = box.env | {"PATH": f"{box.root}/bin:/usr/bin:/bin"}
    return subprocess.run(["bash", "-c", code], env=env, capture_output=True, text=True)


def test_a_python_off_the_path_is_found(box):
    program(box, box.home / ".local/bin/python3", "#!/bin/sh\nexit 1\n")
    python = program(box, box.home / ".pyenv/versions/3.12.1/bin/python3", NEW_PYTHON)
    assert find_python(box, uv="exit 1").stdout == f"{python}\n"


def test_with_none_uv_is_asked_for_one(box):
    assert find_python(box, uv='[ "$2" != find ] || echo /from/uv').stdout == "/from/uv\n"


def test_if_uv_fails_too_one_command_is_named(box):
    done = find_python(box, uv="exit 1")
    assert done.returncode == 1 and done.stderr.count("Run: ") == 1


def setup(box, verb, **env):
    env = box.env | {"CLAUDE_PLUGIN_DATA": str(box.root / "data"), "PYTHON": "no-such-python"} | env
    said = subprocess.check_output(["bash", REPO / "plugin/setup", verb], env=env, input=b"{}")
    return json.loads(said)["systemMessage"] if said else ""


def test_a_failed_build_is_told_once_and_not_tried_at_each_start(box):
    assert "/ways next session" in setup(box, "start")
    assert "Run: unset PYTHON" in setup(box, "catch-up")
    log = box.root / "data/setup.log"
    log.unlink()
    assert "Run: unset PYTHON" in setup(box, "start")
    assert (setup(box, "start"), setup(box, "catch-up")) == ("", "")
    assert not log.exists()

    python = program(box, box.root / "python", '#!/bin/sh\n[ "$2" = -c ]\n')
    with pytest.raises(subprocess.CalledProcessError):
        setup(box, "build", PYTHON=str(python))
    assert log.exists(), "a Python has appeared, so it is tried again"
    assert "To try again, delete" in setup(box, "start", PYTHON=str(python))
    time.sleep(0.5)  # for what `start` left running to end


def test_the_scripts_send_windows_to_wsl(box):
    assert "WSL" in setup(box, "start", OSTYPE="msys")
    done = subprocess.run([REPO / "scripts/install"], env=box.env | {"OSTYPE": "msys"}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1) and b"WSL" in done.stderr


@pytest.mark.parametrize("entry", ["cli", "client"])
def test_the_program_sends_windows_to_wsl(entry):
    code = f"import sys; sys.platform = 'win32'; from ways.{entry} import main; main()"
    done = subprocess.run([sys.executable, "-c", code], input="", capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "WSL" in done.stderr


def test_one_daemon_before_and_after_the_cache_folder_appears(box):
    del box.env["XDG_RUNTIME_DIR"]
    try:
        box.prompt("hello")
        first = box.daemon_pid()
        (box.home / ".cache").mkdir(exist_ok=True)
        assert first and box.daemon_pid() == first
    finally:
        box.ways("daemon", "stop")


def test_one_daemon_whatever_the_hosts_name(box):
    def address(name):
        code = (
            f"import posix; posix.uname = lambda: posix.uname_result(['', {name!r}, '', '', ''])\n"
            "from ways import link; print(link.address())"
        )
        return subprocess.check_output([sys.executable, "-c", code], env=box.env)

    assert address("at-home.local") == address("at-work.example") != b"None\n"
