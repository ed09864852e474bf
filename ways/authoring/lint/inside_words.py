"""Keywords that also hit inside unrelated words, as `ui` does in "build"."""

import re
from collections.abc import Iterator

from ways.authoring.lint.triggers import line
from ways.base.problem import Problem, warning
from ways.catalog.way import Way

# Words that are common in requests to a coding agent, and that have other words inside them.
_COMMON = """
    about abstract accept account address already always another application approach archive argument
    assert assign attribute author available background because before between block branch breakpoint
    browser build button callback capital catalog catch change character checkout choose class clean client
    clock combine comment commit compare compile complete component condition configure connect consider
    console constant contain content context continue control convert correct create current database
    decide decode default define delete dependency deploy describe design detail develop dialog different
    digit directory disable discard display document domain double download draft driver duplicate
    dynamic edit element email empty enable endpoint engine environment error event example exception
    execute expect explain export express extend extract failure feature feedback field filter finish
    folder follow format forward framework frustrate function generate global google guide handle happen
    header history ignore image implement import improve include increase index information input insert
    inspect install instead interest interface invalid issue keyword label language latest layout length
    library listen locate login logic machine maintain manage markdown memory message method minimal
    missing module monitor multiple network notebook number object open operation optimize option
    organize output overflow overview package padding parameter parent password perform permission
    platform please pointer possible prefix prepare prevent preview print private problem process product
    profile program project prompt property provide public quick random rapid reaction readme reason record
    redirect redistribute refactor reference register release reload remove rename render replace report
    request require research resolve resource response restart restore result return review rewrite
    runtime sample scale schedule screen script scroll search second section select separate server
    service session setting should signal simple source special specific stable stack staging standard
    start statement storage stream string structure studio submit suggest summary support switch syntax
    system target template terminal thanks thread through timeout timestamp together trace transform
    translate trigger trust understand unique unlock update upgrade upload usage validate value variable
    version warning window without workflow workspace wrapper
""".split()  # noqa: SIM905
_GROUP = re.compile(r"\((?:\?:)?([^()]*)\)")
_SHORT = re.compile(r"[a-z]{1,2}|(?=.*[aeiou])[a-z]{3}")


def check(way: Way) -> Iterator[Problem]:
    risky = {}
    for regex in way.triggers.regexes.get("pattern", ()):
        for word in _bare_words(regex.source):
            if around := _word_around(word):
                risky[word] = f'"{word}" (as in "{around}")'
            elif _SHORT.fullmatch(word):
                risky[word] = f'"{word}"'
    if risky:
        key = "keywords" if "keywords" in way.fields else "pattern"
        shown, fix = ", ".join(list(risky.values())[:5]), f"write '\\b{next(iter(risky))}\\b' for the word"
        yield warning(way.path, line(way, "pattern"), f"{key}: hits inside other words with {shown}; {fix}")


def _bare_words(source: str) -> list[str]:
    """The alternatives of a regex that are nothing but letters."""
    if whole := _GROUP.fullmatch(source):
        source = whole[1]
    source = re.sub(r"\\.|\[[^][]*\]", "_", source)
    while _GROUP.search(source):
        source = _GROUP.sub("_", source)
    return [word for word in source.lower().split("|") if re.fullmatch("[a-z]+", word)]


def _word_around(keyword: str) -> str | None:
    """A word that has the keyword after its start. One that begins with it may be meant: `migrat`."""
    for word in _COMMON:
        if keyword in word[1:] and word not in (f"re{keyword}", f"un{keyword}"):
            return word
    return None
