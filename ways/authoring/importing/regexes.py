"""Another tool's regexes, as far as our dialect has them."""

from collections.abc import Iterable

from ways.authoring.lint.triggers import matches_everything
from ways.base.errors import WaysError
from ways.catalog.regex import compile_regex


def usable(key: str, sources: Iterable[str], lost: list[str], match_case: bool = False) -> list[str]:
    kept = []
    for source in sources:
        regex = f"(?-i:{source})" if match_case else source
        try:
            if matches_everything(compile_regex(regex)):
                regex = "."
            kept.append(regex)
        except WaysError as error:
            lost.append(f"{key}: dropped {error}")
    return kept
