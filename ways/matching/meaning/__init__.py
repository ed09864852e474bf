"""Matching a prompt to ways by what it means. `index` is the way in; docs/meaning.md has the method."""
