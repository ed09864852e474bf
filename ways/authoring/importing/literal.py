"""Plain text inside a regex or a glob."""

import re


def in_regex(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def in_glob(path: str) -> str:
    return re.sub(r"[*?\[\]{}!#\\]", r"\\\g<0>", path).replace(",", "?")


def keywords(words: list[str], whole: bool) -> str:
    """A regex for any of the words, from the start of a word, and to its end if `whole`."""
    options = []
    for word in filter(None, map(str.strip, words)):
        option = in_regex(word)
        if re.match(r"\w", word):
            option = rf"\b{option}"
        if whole and re.match(r"\w", word[-1]):
            option = rf"{option}\b"
        options.append(option)
    return "|".join(dict.fromkeys(options))
