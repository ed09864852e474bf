"""List the ways that this project sees: layer, triggers, macro and what each one replaces."""

import argparse
from typing import Any

from ways.cli.output import add_json, paint, print_json, table, warn
from ways.transport.asking import query

EXAMPLE = "ways list\nways list --json | jq -r '.[].id'"


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    found = query("listing")
    if args.json:
        print_json(found["ways"])
    else:
        table(map(_row, found["ways"]), ("ID", "LAYER", "TRIGGERS", "MACRO", "NOTES"))
    warn(found["problems"])
    return 0


def _row(way: dict[str, Any]) -> list[str]:
    notes = []
    if way["state"] != "on":
        notes.append(paint(way["state"], "yellow"))
    if way["pack"]:
        notes.append(f"pack {way['pack']}")
    if way["hold"]:
        notes.append("asks" if way["hold"] == "ask" else "holds")
    if way["precheck"]:
        notes.append("precheck")
    notes += [f"shadows {lower['layer']}" for lower in way["shadows"]]
    triggers = [values[0] if key == "trigger" else key for key, values in way["triggers"].items()]
    return [way["id"], way["layer"], ", ".join(triggers) or "-", way["macro"] or "-", ", ".join(notes)]
