"""Ways that put every kind of a call's text through a script, and the search of a disk for that text."""

PROMPT, COMMAND, VARIABLE, OUTPUT = (f"CANARY{name}" for name in ("PROMPT", "COMMAND", "VARIABLE", "OUTPUT"))
TYPED = f".echo {PROMPT}"
CALL = f"TOKEN={VARIABLE} echo {COMMAND} && printf 'CANARY%s' OUTPUT"
_MACRO = 'echo "$WAYS_PROMPT $WAYS_COMMAND $WAYS_VAR_TOKEN $WAYS_VAR_EXPORTED"'
_STEP_MACRO = """\
isolated: true
parameters: [{name: text}]
steps: [{action: run_command, params: {command: "yes {{text}} | head -n 2000"}}]
"""


def ways():
    """By path under the personal folder. The large ways make the others wait, to the session's end."""
    files = {"macros/echo.yaml": _STEP_MACRO}
    triggers = "pattern: CANARY\\w+\ncommands: echo \\w+\noutput: CANARY\\w+\nmacro: append"
    for number in range(12):
        files[f"ways/large{number}/way.md"] = f"---\n{triggers}\n---\n{'word ' * 1900}"
        files[f"ways/large{number}/macro.sh"] = _MACRO
    files["ways/late/way.md"] = f"---\n{triggers}\nat: stop\n---\nLate."
    files["ways/late/macro.sh"] = _MACRO
    files["ways/guard/way.md"] = "---\ncommands: echo \\w+\n---\nGuard."
    files["ways/guard/precheck.sh"] = f'{_MACRO}; echo "stake: $WAYS_COMMAND" >&2'
    files["config.yaml"] = "budget: 1000000\n"
    return files


def found_under(root, but=()):
    """The files that hold a canary. `but` are the beginnings of paths that are not ours."""
    canaries = [text.encode() for text in (PROMPT, COMMAND, VARIABLE, OUTPUT)]
    files = [path for path in root.rglob("*") if path.is_file() and not path.is_symlink()]
    names = [
        str(path.relative_to(root)) for path in files if any(map(path.read_bytes().__contains__, canaries))
    ]
    return [name for name in names if not name.startswith(but)]
