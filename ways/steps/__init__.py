"""Step macros: typed, reusable macros written in YAML.

    file ─ readers ─▶ Macro ─ library ─▶ check ─▶ interpreter ─ actions ─▶ Report

`call.py` holds that sequence, and `hook.py` is all that the engine uses. A command here has a start-up
budget, so records are NamedTuples and each action's module is imported when a step needs it.
"""
