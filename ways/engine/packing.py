"""Ways to text, and as much of it as one answer has room for."""

import math
import re
from dataclasses import dataclass

from ways.base import screen
from ways.catalog.way import CORE_ID, Check, Way
from ways.hosts.answer import CAP, clip, size
from ways.scripts.outputs import CUT_NOTE, Output
from ways.session.claims import Claim
from ways.session.findings import Report

SEPARATOR = "\n\n"
_MACRO_SHARE = 2_000  # what a macro keeps when it and the body do not both fit
_FINDINGS_SHARE = 6_000  # of one answer


@dataclass(frozen=True)
class Piece:
    claim: Claim
    text: str

    @property
    def spent(self) -> int:
        """What it takes of the context's budget."""
        return 0 if self.claim.match.trigger.is_always_on else len(self.text)


def pack(
    claims: list[Claim], outputs: dict[str, Output], preface: str = "", allowed: float = math.inf
) -> list[Piece]:
    """Whole ways in order. One that does not fit is passed over, and later ones are still tried.

    `allowed` is what is left of the context's budget.
    """
    whole = room = CAP - (size(preface + SEPARATOR) if preface else 0)
    pieces: list[Piece] = []
    passed_over = set()
    for claim in claims:
        way = claim.way
        if isinstance(way, Check) and way.way_id in passed_over:
            continue
        body = way.text(claim.anchored) if isinstance(way, Check) else way.body
        text = render(way, body, outputs.get(way.id, Output()).text, whole)
        piece = Piece(claim, text)
        if size(text) > room or (claim.is_budgeted and piece.spent > allowed):
            passed_over.add(way.id)
            continue
        pieces.append(piece)
        allowed -= piece.spent
        if text:
            room -= size(text + SEPARATOR)
    return pieces


def of_findings(findings: list[Report]) -> list[str]:
    """Each gets an equal share, so that none of a call's findings has to wait."""
    share = _FINDINGS_SHARE // max(1, len(findings))
    return [f"{finding.title}\n{clip(finding.text, share - len(finding.title))}" for finding in findings]


def join(texts: list[str]) -> str:
    return SEPARATOR.join(filter(None, texts))


def render(way: Way, body: str, output: str, room: int) -> str:
    """One way under its id. If it alone is over `room`: its first sections and the path of the rest."""
    if not body and not output:
        return ""

    def spare(body: str, output: str) -> int:
        return room - size(_assemble(way, body, output))

    if spare(body, output) < 0 and size(output) > _MACRO_SHARE:
        share = max(_MACRO_SHARE, spare(body, f"\n{CUT_NOTE}"))
        output = f"{clip(output, share)}\n{CUT_NOTE}"
    if spare(body, output) < 0:
        longest_pointer = _pointer(way, 0)
        start = _to_last_boundary(clip(body, spare(SEPARATOR + longest_pointer, output)))
        body = join([start, _pointer(way, len(start))])
    return clip(_assemble(way, body, output), room)


def _pointer(way: Way, sent: int) -> str:
    """Names the files that hold what comes after the first `sent` characters of the body."""
    rest = []
    end = len(way.body)
    for part in reversed(way.included or ()):
        if end > sent:
            rest.append(f"{part.path} (the section at line {part.line})" if part.line else str(part.path))
        end -= len(SEPARATOR + part.text)
    if end > sent or not rest:
        rest.append(str(way.path))
    return f"(This way is too long to send whole. The rest is in {screen.line(', '.join(reversed(rest)))})"


def _assemble(way: Way, body: str, output: str) -> str:
    text = join([output, body] if way.scripts.macro == "prepend" else [body, output])
    return text if way.id == CORE_ID else f"{way.heading}\n{text}"


def _to_last_boundary(text: str) -> str:
    """Up to the last heading; failing that, the last paragraph, line or word."""
    for boundary in (r"\n#{1,6} ", r"\n\n", r"\n", r" "):
        for found in reversed(list(re.finditer(boundary, text))):
            if found.start() < len(text) // 4:
                break
            in_code = text.count("\n```", 0, found.start()) % 2
            if not in_code or boundary in (r"\n", r" "):
                return text[: found.start()].rstrip()
    return text
