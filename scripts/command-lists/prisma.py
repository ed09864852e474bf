"""Prisma's commands, from the help texts in its bundle: to print them, it would first download an engine."""

import re
import sys
from pathlib import Path

bundle = Path(sys.argv[1], "node_modules/prisma/build/index.js").read_text()
for name, text in re.findall(r"prisma (\w+ \w+) \[options\](?=(.{1500}))", bundle, re.S):
    print(name, *(f"{option}=x" for option in re.findall(r"(?<= )--?[a-z][\w-]*", text.split("Examples")[0])))
