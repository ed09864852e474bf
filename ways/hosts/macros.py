"""What step macros need from a host. Only Claude Code has a `/` menu and child sessions for them."""

from ways.hosts.claude import agents, menu

__all__ = ["agents", "menu"]
