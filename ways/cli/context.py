"""Show how much of a session's context window is in use."""

import argparse
import os
from pathlib import Path

from ways.base.errors import WaysError
from ways.base.project import Project, current_project, project_around
from ways.cli.output import add_json, bar, print_json, say
from ways.hosts import registry
from ways.hosts.fields import current_session, safe_name
from ways.session import lifecycle, log
from ways.session.store import Store
from ways.session.window import Window

EXAMPLE = "ways context --json | jq .pct_remaining"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", help="default: the current or latest")
    about = "whose latest session (default: this one)"
    parser.add_argument("--project", type=Path, metavar="PATH", help=about)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    store = Store()
    start = args.project.absolute() if args.project else registry.DEFAULT.start_folder(current_project().root)
    project = project_around(start)
    session = safe_name(args.session or "") or current_session() or _latest(store, project, start)
    agent = safe_name(os.environ.get("CLAUDE_AGENT_ID", ""))
    record = lifecycle.look_up(store, session, project, agent)
    stated = registry.DEFAULT.stated_window(os.environ)
    window = Window(record, stated)
    percent = window.percent_used()
    if args.json:
        described = {
            "tokens_used": window.used,
            "tokens_remaining": window.remaining(),
            "tokens_total": window.size or None,
            "pct_used": percent,
            "pct_remaining": None if percent is None else 100 - percent,
            "model": window.usage.model if window.usage else "",
            "method": "transcript" if window.usage else "none",
            "window_source": _window_source(record.window, stated),
        }
        print_json(described)
    elif percent is None:
        say(f"{window.used:,} tokens used. The client has not said how large the window is.")
    else:
        say(f"{bar(percent / 100)} {percent}% used: {window.used:,} of {window.size:,} tokens")
    return 0


def _window_source(in_payload: int, in_environment: int) -> str:
    if in_payload:
        return "payload"
    return "environment" if in_environment else "unknown"


def _latest(store: Store, project: Project, start: Path) -> str:
    """Transcripts are filed under the folder that a session started in, which may be below the project."""
    logged = log.latest_session(store, str(project.root))
    folders = map(registry.DEFAULT.transcript_folder, {project.root, start})
    paths = {path: path.stem for folder in folders for path in folder.glob("*.jsonl")}
    if logged and os.path.isfile(path := store.read(logged, "").transcript):
        paths[Path(path)] = logged
    if paths:
        return paths[max(paths, key=os.path.getmtime)]
    if logged:
        return logged
    raise WaysError("no session was found; run this from inside one, or give --session ID")
