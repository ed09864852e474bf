"""What is wrong with a way, line by line. `report.py` runs the checks in the other files."""
