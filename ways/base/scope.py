"""The kinds of agent that a way or a list of macros can be for."""

from typing import Literal, TypeAlias, get_args

Scope: TypeAlias = Literal["agent", "subagent", "teammate"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
