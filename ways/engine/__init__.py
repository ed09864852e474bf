"""The pipeline, and the queries that print its plan. Start at pipeline.py."""
