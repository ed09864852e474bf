"""Where things are kept."""

import os
from pathlib import Path

from ways.link import private_folder

PACKAGE = Path(__file__).parent.parent
# The project that the agent can write to. We set it for a script, and so for any `ways` that it starts.
SANDBOX_WRITES = "WAYS_SANDBOX_WRITES"


def home() -> Path:
    return Path(os.path.expanduser("~"))


def from_variable(variable: str, default: str) -> Path:
    # A relative value would resolve inside the project, which must not supply trusted files.
    value = os.path.expanduser(os.environ.get(variable, ""))
    return Path(value) if os.path.isabs(value) else home() / default


def claude() -> Path:
    return from_variable("CLAUDE_CONFIG_DIR", ".claude")


def personal() -> Path:
    """Holds `ways/`, `macros/` and `config.yaml`."""
    return from_variable("XDG_CONFIG_HOME", ".config") / "agent-ways"


def bundled() -> Path:
    """Holds `ways/` and `macros/`: inside the package when installed, beside it in a checkout."""
    installed = PACKAGE / "bundled"
    return installed if installed.is_dir() else PACKAGE.parent / "hooks"


def state() -> Path:
    return from_variable("XDG_STATE_HOME", ".local/state") / "ways"


def cache() -> Path:
    return from_variable("XDG_CACHE_HOME", ".cache") / "ways"


def pack_store() -> Path:
    return cache() / "packs"


def error_log() -> Path:
    return state() / "errors.log"


def trust_list() -> Path:
    return claude() / "trusted-project-macros"


def personal_config() -> Path:
    return personal() / "config.yaml"


def project_config(project: Path) -> Path:
    return project / ".claude" / "ways.yaml"


def project_ways(project: Path) -> Path:
    return project / ".claude" / "ways"


def project_macros(project: Path) -> Path:
    return project / ".claude" / "macros"


def sessions_root() -> Path:
    """The parent of scripts' session folders. Older scripts work out the same default themselves."""
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    usual = [f"{runtime}/claude-sessions"] if os.path.isabs(runtime) else []
    for folder in (*usual, f"/tmp/.claude-sessions-{os.getuid()}"):
        if private_folder(folder):
            return Path(folder)
    return state() / "sessions"


def pretty(path: Path) -> str:
    """A path as a person would type it."""
    return f"~/{path.relative_to(home())}" if home() in path.parents and home().name else str(path)
