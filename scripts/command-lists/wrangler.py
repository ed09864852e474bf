"""Wrangler's commands, as its bundle registers them."""

import re
import sys
from pathlib import Path

bundle = Path(sys.argv[1], "node_modules/wrangler/wrangler-dist/cli.js").read_text()
names = set(re.findall(r'command: "wrangler ([a-z0-9 -]+)",\s+definition', bundle))
for name in sorted(names):
    if not any(other.startswith(f"{name} ") for other in names):
        print(name)
