"""The commands of gcloud, from the tree that it ships for completion."""

import runpy
import sys
from pathlib import Path


def show(node, path):
    if not node["commands"]:
        print(*path, *(f"{flag}=" for flag in node["flags"]))
    for name, child in node["commands"].items():
        show(child, [*path, name])


file = next(Path(sys.argv[1]).glob("share/*/data/cli/gcloud_completions.py"))
show(runpy.run_path(str(file))["STATIC_COMPLETION_CLI_TREE"], [])
