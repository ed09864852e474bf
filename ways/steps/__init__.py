"""Step macros: typed, reusable macros written in YAML.

    file ─ readers ─▶ Macro ─ library ─▶ check ─▶ interpreter ─ actions ─▶ RunReport

`call.py` holds that sequence.
A module that is slow to load and that few macros need is imported where it is used.
"""
