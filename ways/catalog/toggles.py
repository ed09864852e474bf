"""Turning ways on and off by id or pattern: `*` is one segment of an id and `**` is one or more."""

from collections.abc import Mapping


def matches(pattern: str, way_id: str) -> bool:
    segments = way_id.lower().split("/")
    reached = {0}
    for part in pattern.lower().strip("/").split("/"):
        if part == "**":
            reached = set(range(min(reached, default=len(segments)) + 1, len(segments) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(segments) and part in ("*", segments[at])}
    return len(segments) in reached


def deciding(toggles: Mapping[str, bool], way_id: str) -> str | None:
    """The most specific pattern that covers an id. Between equals, off wins."""

    def rank(pattern: str) -> tuple[int, int, bool]:
        parts = pattern.strip("/").split("/")
        return sum(part not in ("*", "**") for part in parts), -parts.count("**"), not toggles[pattern]

    return max((pattern for pattern in toggles if matches(pattern, way_id)), key=rank, default=None)
