"""The commands that Laravel's database package gives to artisan."""

import re
import sys
from pathlib import Path

for file in sorted(Path(sys.argv[1], "usr/share/php/Illuminate/Database/Console").rglob("*Command.php")):
    text = file.read_text()
    for name in re.findall(r"\$(?:name|signature) = '([\w:]+)", text)[:1]:
        print(name, *(f"--{option}" for option in re.findall(r"\{--([\w-]+)", text)))
