"""Docker's commands and their aliases, from its help with the Compose and Buildx plugins in place."""

import re
import subprocess
import sys
from pathlib import Path

plugins = Path.home() / ".docker/cli-plugins"
plugins.mkdir(parents=True)
for plugin in ("docker-compose", "docker-buildx"):
    (plugins / plugin).symlink_to(Path(sys.argv[1], "bin", plugin))


def walk(path):
    text = subprocess.run(["docker", *path, "--help"], capture_output=True, text=True).stdout
    options = re.findall(r"(?<= )--?[a-zA-Z][\w-]*", text)
    aliases = re.findall(r"docker ([\w -]+)", "".join(re.findall(r"Aliases:\n(.*)", text)))
    for name in filter(None, {" ".join(path), *aliases}):
        print(name, *(f"{option}=x" for option in options if option != "--help"))
    sections = "".join(re.findall(r"Commands:\n((?:  .*\n)+)", text))
    for verb in re.findall(r"^  ([a-z-]+)", sections, re.M):
        walk([*path, verb])


walk([])
