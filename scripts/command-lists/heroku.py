"""Heroku's commands, from the manifest of its package."""

import json
import sys
from pathlib import Path

manifest = json.loads(Path(sys.argv[1], "node_modules/heroku/oclif.manifest.json").read_text())
for name, command in manifest["commands"].items():
    for spelling in (name, *command.get("aliases", ()), *command.get("hiddenAliases", ())):
        print(spelling, *(f"--{flag}" for flag in command["flags"]))
