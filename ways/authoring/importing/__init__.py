"""Other tools' rule files to project ways. `outcome.py` runs an import from end to end."""
