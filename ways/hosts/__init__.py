"""The coding agents that we serve. Nothing outside this folder knows their field names or file formats."""
