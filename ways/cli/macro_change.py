"""`ways macro define`, `enable` and `disable`."""

import argparse
import json
import os
from pathlib import Path

from ways.base import files, places
from ways.base.errors import WaysError
from ways.cli import output
from ways.cli.macro import caller_of, library_of
from ways.steps import allowed, stubs
from ways.steps.library import check_name

_NEW_MACRO = """\
name: NAME
description: Show the largest entries of a folder
params:
  folder: "."
  count: {type: integer, default: 5, min: 1}
preconditions:
  - file_exists: "{{folder}}"
steps:
  - id: sizes
    action: run_command
    params:
      command: du -sk -- {{folder}}/* | sort -rn | head -n {{count}}
agent_hints:
  danger_level: safe  # or moderate; a dangerous macro needs --yes
"""


def _done(args: argparse.Namespace, message: str, **facts: str) -> int:
    if args.json:
        output.print_json({"success": True, "macro_name": args.words[0], "message": message, **facts})
    else:
        output.say(message)
    return 0


def do_define(args: argparse.Namespace) -> int:
    name, library = args.words[0], library_of(args)
    check_name(name)
    source = "project" if args.project else "personal"
    folder = places.project_macros(library.project) if args.project else places.personal() / "macros"
    path = Path(os.path.abspath(args.output)) if args.output else folder / f"{name}.yaml"
    path = path / f"{name}.yaml" if path.is_dir() else path
    twins = [
        entry.macro.path for entry in library.entries(name) if entry.source == source and not args.output
    ]
    if taken := next(filter(os.path.lexists, [path, *twins]), None):
        raise WaysError(f"{places.pretty(taken)} already exists; edit it, or choose another name")
    if args.dry_run:
        return _done(args, f"Would write {places.pretty(path)}.")
    files.write(path, _NEW_MACRO.replace("NAME", name if name[0].isalpha() else json.dumps(name)))
    stubs.sync(library.project)
    trust = ", run `ways trust`" * args.project
    how = f"--file {places.pretty(path)}" if args.output else name
    return _done(
        args, f"Wrote {places.pretty(path)}. Edit it{trust}, then: ways macro run {how}", created=str(path)
    )


def do_enable(args: argparse.Namespace) -> int:
    library, name = library_of(args), args.words[0]
    if args.dry_run:
        return _done(args, f"Would {args.verb} {library.get(name).macro.name}.")
    message = allowed.switch(library, caller_of(args), name, args.verb == "enable", args.session)
    stubs.sync(library.project)
    return _done(args, message)


do_disable = do_enable
