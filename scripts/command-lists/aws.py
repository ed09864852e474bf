"""The commands of the AWS CLI, from the index that it builds from botocore's models."""

import sqlite3
import sys
from collections import defaultdict
from pathlib import Path

index = sqlite3.connect(next(Path(sys.argv[1]).glob("lib/python*/site-packages/awscli/data/ac.index")))
options = defaultdict(list)
for name, command, parent in index.execute("select argname, command, parent from param_table"):
    options[parent, command].append(f"--{name}=")
for command, parent in index.execute("select command, parent from command_table where parent != ''"):
    print(*parent.split(".")[1:], command, *options[parent, command])
