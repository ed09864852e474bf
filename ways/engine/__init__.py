"""The pipeline. Start at pipeline.py."""
