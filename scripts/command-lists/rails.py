"""Active Record's tasks, from the rake file that defines them."""

import re
import sys
from pathlib import Path

(file,) = Path(sys.argv[1]).rglob("databases.rake")
inside = {}  # by its indentation, each name that is open
for indent, name in re.findall(r"^( *)(?:\w+ = )?(?:namespace|task) :?(\w+)", file.read_text(), re.M):
    inside = {depth: outer for depth, outer in inside.items() if depth < len(indent)} | {len(indent): name}
    print(":".join(inside.values()))
