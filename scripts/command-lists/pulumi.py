"""The commands that Pulumi's own SDK runs. The CLI itself is in no package registry."""

import re
import sys
from pathlib import Path

folder = Path(sys.argv[1], "node_modules/@pulumi/pulumi/automation")
text = "".join(file.read_text() for file in folder.rglob("*.js"))
options = sorted({f"{name}=" for name in re.findall(r'"(--[a-z-]+)"', text)})
for first, second in re.findall(r'(?:\[|push\()"([a-z]+)"(?:, "([a-z]+)")?', text):
    print(first, second, *options)
