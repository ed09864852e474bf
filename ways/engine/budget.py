"""Ways to text, and as much of it as one answer has room for."""

import re
from dataclasses import dataclass

from ways.catalog.way import CHECK_SUFFIX, CORE_ID, Way
from ways.hosts.claude.answer import CAP, clip, units
from ways.scripts.outputs import CUT_NOTE, Output
from ways.session import holds
from ways.session.claims import Claim

SEPARATOR = "\n\n"
_MACRO_SHARE = 2_000  # what a macro keeps when it and the body do not both fit


@dataclass(frozen=True)
class Piece:
    claim: Claim
    text: str


def pack(claims: list[Claim], outputs: dict[str, Output], refusal: str = "") -> list[Piece]:
    """Whole ways in order. One that does not fit is passed over, and later ones are still tried."""
    whole = room = CAP - units(
        holds.PREAMBLE + SEPARATOR if any(claim.holds for claim in claims) else refusal
    )
    pieces: list[Piece] = []
    passed_over = set()
    for claim in claims:
        way = claim.way
        if way.is_check and way.id.removesuffix(CHECK_SUFFIX) in passed_over:
            continue
        body = check_text(way.body, claim.anchored) if way.is_check else way.body
        text = render(way, body, outputs.get(way.id, Output()).text, whole)
        if units(text) <= room:
            pieces.append(Piece(claim, text))
            room -= units(text + SEPARATOR) if text else 0
        else:
            passed_over.add(way.id)
    return pieces


def join(texts: list[str]) -> str:
    return SEPARATOR.join(filter(None, texts))


def render(way: Way, body: str, output: str, room: int = CAP) -> str:
    """One way under its id. If it alone is over `room`: its first sections and the path of the rest."""
    if not body and not output:
        return ""
    title = "" if way.id == CORE_ID else f"{way.title}\n"

    def assemble(body: str, output: str) -> str:
        return title + join([output, body] if way.macro == "prepend" else [body, output])

    if units(assemble(body, output)) > room and units(output) > _MACRO_SHARE:
        share = max(_MACRO_SHARE, room - units(assemble(body, f"\n{CUT_NOTE}")))
        output = f"{clip(output, share)}\n{CUT_NOTE}"
    if units(assemble(body, output)) > room:
        pointer = f"(This way is too long to send whole. The rest is in {way.path})"
        body = join([_first_sections(body, room - units(assemble(SEPARATOR + pointer, output))), pointer])
    return clip(assemble(body, output), room)


def _first_sections(body: str, room: int) -> str:
    """Up to the last heading that fits; failing that, the last paragraph, line or word."""
    start = clip(body, room)
    for boundary in (r"\n#{1,6} ", r"\n\n", r"\n", r" "):
        for found in reversed(list(re.finditer(boundary, start))):
            if found.start() < len(start) // 4:
                break
            if start.count("\n```", 0, found.start()) % 2 == 0 or boundary in (r"\n", r" "):
                return start[: found.start()].rstrip()
    return start


def check_text(body: str, anchored: bool) -> str:
    """A check file's `## check` section, after its `## anchor` section if that is wanted."""
    parts = re.split(r"^## +(.*)\n?", body, flags=re.MULTILINE)
    sections = list(zip(parts[1::2], parts[2::2], strict=True))
    wanted = ("anchor", "check") if anchored else ("check",)
    return join(
        [text.strip() for name in wanted for title, text in sections if title.lower().startswith(name)]
    )
