"""Firebase's commands, each of which has a file in its package."""

import re
import sys
from pathlib import Path

for file in sorted(Path(sys.argv[1], "node_modules/firebase-tools/lib/commands").glob("*.js")):
    text = file.read_text()
    for name in re.findall(r'\.Command\("([^" ]+)', text):
        print(name, *re.findall(r'\.option\("[^"]*?(--[\w-]+)', text))
