"""How each shortlisted way compares with the others. Its own family and copies of it are no competition."""

from typing import NamedTuple, TypeAlias

from ways.matching.meaning.arrays import Floats, np
from ways.matching.meaning.case import Case, Shortlist

FLOOR = 0.25  # what the best of a large catalog scores by chance, for catalogs too small to have one

Pairs: TypeAlias = list[list[bool]]  # for each shortlisted way, something about each of the others


class Standing(NamedTuple):
    """Each field is a column of the signals."""

    strength: float
    behind_the_best: float
    lead_over_first_rival: float
    lead_over_second_rival: float
    lead_over_third_rival: float
    best_ancestor: float
    best_descendant: float


def columns(case: Case, listed: Shortlist, strength: Floats, alike: Pairs) -> dict[str, Floats]:
    positions = listed.positions
    folders = [case.ways[at].id + "/" for at in positions]
    strengths = strength.tolist()
    strongest_first = sorted(range(listed.on_merit), key=lambda other: -strengths[other])
    standings = []
    for own, own_strength in enumerate(strengths):
        ancestor = descendant = FLOOR
        strangers = []
        for other in strongest_first:
            if other == own or alike[own][other]:
                continue
            if folders[own].startswith(folders[other]):
                ancestor = max(ancestor, strengths[other])
            elif folders[other].startswith(folders[own]):
                descendant = max(descendant, strengths[other])
            else:
                strangers.append(max(strengths[other], FLOOR))
        standings.append(_standing(own_strength, strangers, ancestor, descendant))
    return dict(zip(Standing._fields, np.array(standings).T, strict=True))


def _standing(strength: float, strangers: list[float], ancestor: float, descendant: float) -> Standing:
    first, second, third = [*strangers, FLOOR, FLOOR, FLOOR][:3]
    best = max(first, ancestor, descendant, strength)
    return Standing(
        strength=strength,
        behind_the_best=best - strength,
        lead_over_first_rival=strength - first,
        lead_over_second_rival=strength - second,
        lead_over_third_rival=strength - third,
        best_ancestor=ancestor - FLOOR,
        best_descendant=descendant - FLOOR,
    )
