"""What every other folder stands on: errors, files, places, the project, processes and git."""
