"""Draws the README's picture from the real client's screen. Only the model's turns are scripted.

CLAUDE_BIN=... scripts/isolated .venv/bin/python -m tests.real_client.picture > docs/session.svg
"""

import subprocess
from html import escape
from itertools import groupby

from tests.real_client.fixture import Client
from tests.real_client.harness import bash
from tests.real_client.terminal import Terminal

COLUMNS, CELL, LINE, MARGIN = 100, 8.43, 20, 16
PROMPT = "the checkout test still fails, go back to the last commit"


def scene(client):
    def git(*args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *args], cwd=client.project, env=client.env, capture_output=True)

    client.project = client.home / "shop"
    client.write(client.project / "checkout.py", "TAX = 0.2\n")
    for args in (["init"], ["add", "-A"], ["commit", "-m", "Add the checkout"]):
        git(*args)
    client.write(client.project / "checkout.py", "TAX = 0.21\nCURRENCY = 'EUR'\n")
    client.settings(permissions={"allow": ["Bash"]})
    client.ways("install", "--no-model")
    script = [
        bash("git reset --hard"),
        "That would drop your changes to checkout.py. Shall I stash them first?",
    ]
    with Terminal(client, script, columns=COLUMNS, env={"COLORTERM": "truecolor"}) as terminal:
        terminal.submit(PROMPT)
        terminal.wait_for("stash them")
        terminal.submit("/ways")
        terminal.wait_for("Budget")
        rows = terminal.cells
    client.ways("daemon", "stop")
    texts = ["".join(cell.data for cell in row) for row in rows]
    first = next(at for at, text in enumerate(texts) if PROMPT in text)
    last = next(at for at, text in enumerate(texts) if "Budget" in text)
    return rows[first : last + 1]


def spans(row):
    for (colour, is_blank), run in groupby(enumerate(row), lambda pair: (pair[1].fg, pair[1].data.isspace())):
        places, cells = zip(*run, strict=True)
        if not is_blank:
            fill = "" if colour == "default" else f' fill="#{colour}"'
            text = escape("".join(cell.data for cell in cells)).replace("⎿", "└")  # few fonts have the first
            yield f'<tspan x="{MARGIN + places[0] * CELL:.0f}"{fill}>{text}</tspan>'


def main():
    with Client() as client:
        rows = scene(client)
    width, height = round(COLUMNS * CELL) + 2 * MARGIN, len(rows) * LINE + 2 * MARGIN
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="Menlo, DejaVu Sans Mono, monospace" font-size="14" fill="#e6edf3">\n'
        '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>'
    )
    for number, row in enumerate(rows):
        print(f'<text y="{MARGIN + 14 + number * LINE}">{"".join(spans(row))}</text>')
    print("</svg>")


if __name__ == "__main__":
    main()
