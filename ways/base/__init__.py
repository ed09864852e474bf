"""What every other folder stands on: errors, files, places, the project, shell text, processes and trust."""
