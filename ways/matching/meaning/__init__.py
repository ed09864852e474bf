"""Matching a prompt to ways by what it means. `index` is the way in; docs/architecture.md has the method."""
