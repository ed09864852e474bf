"""Tools for people who write ways."""
