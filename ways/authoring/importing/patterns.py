"""Another tool's globs, regexes, keywords and descriptions, as our triggers."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from ways.authoring.lint.triggers import is_regex, matches_everything
from ways.base.errors import WaysError
from ways.catalog.regex import compile_globs, compile_regex, split_globs

_VOCABULARY_SIZE = 16
_EMPTY_WORDS = frozenset(
    """about above after again against all also always and any apply are avoid based because been before
    being best better between both but can cannot code could cursor cursorrules does don each either else
    ensure every example examples expert file files first follow following for from general good guide
    guideline guidelines has have here how however include including instead instruction instructions into
    its just keep like make many may more most must need needed needs never new not note off once one only
    other our out over own per please possible practice practices prefer project proper rather rule rules
    same see shall should since some such sure than that the their them then there these they this those
    through too two under unless until upon use used uses using very via want was well were what when
    whenever where whether which while who why will with within without work working would write you your
    """.split()  # noqa: SIM905
)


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


def vocabulary(description: str, body: str) -> str:
    """The most frequent words, where the description counts for most and headings come next."""
    prose = re.sub(r"https?://\S+", " ", " ".join(body.split("```")[::2]))
    headings = " ".join(re.findall(r"(?m)^#+ (.*)", prose))
    weights: Counter[str] = Counter()
    for text, weight in ((description, 4), (headings, 2), (prose, 1)):
        for word in re.findall(r"[^\W\d_][^\W_]*+(?:[.-][^\W_]++)*+(?:\+\+|#)?", text.lower()):
            if word not in _EMPTY_WORDS and 2 < len(word) <= 30:
                weights[word] += weight
    return " ".join(word for word, _ in weights.most_common(_VOCABULARY_SIZE)) or description


def usable_regexes(key: str, sources: Iterable[str], notes: list[str], match_case: bool = False) -> list[str]:
    kept = []
    for source in sources:
        regex = f"(?-i:{source})" if match_case else source
        try:
            if matches_everything(compile_regex(regex)):
                regex = "."
            kept.append(regex)
        except WaysError as error:
            notes.append(f"{key}: dropped {error}")
    return kept


def usable_globs(key: str, texts: Iterable[str], notes: list[str]) -> list[str]:
    globs = []
    for glob in chain.from_iterable(map(_separate, texts)):
        try:
            if is_regex(glob):
                raise WaysError(f'"{glob[:80]}" is a regex, not a glob')
            compile_globs((glob,))
            globs.append(glob)
        except WaysError as error:
            notes.append(f"{key}: {error}")
    if globs and all(glob.startswith("!") for glob in globs):
        globs.insert(0, "**")
    # Elsewhere an exclusion counts wherever it stands; here the last glob that matches decides.
    return sorted(dict.fromkeys(globs), key=lambda glob: glob.startswith("!"))


def _separate(text: str) -> list[str]:
    """Globs however they are listed, with `@(a|b)` and `{a, b}` as `{a,b}`."""
    text = re.sub(r"\?\((\w+)\)", r"{,\1}", text)
    text = re.sub(r"@?\(([\w.-]+(?:\|[\w.-]+)+)\)", lambda found: f"{{{found[1].replace('|', ',')}}}", text)
    text = re.sub(r"\{[^{}]*\}", lambda found: ",".join(map(str.strip, found[0].split(","))), text)
    globs = []
    for line in text.split("\n"):
        for item in split_globs(line.partition(" #")[0]):
            parts = [part.strip("\"'") for part in item.split()]
            globs += parts if all("*" in part for part in parts) else [item]
    return globs


def anchored(tool: str, glob: str) -> str:
    """Our `*.py` is in any folder and our `src/*.py` starts at the top, which is not so for every tool."""
    path = glob.removeprefix("!")
    negation, has_folder = glob.removesuffix(path), "/" in path.rstrip("/")
    if tool == "copilot" and has_folder and not path.startswith(("**/", "/", "./")):
        return f"{negation}**/{path}"
    if tool in ("cline", "continue", "skills") and not (has_folder or path.startswith("**") or path == "*"):
        return f"{negation}/{path}"
    return glob


def under(prefix: str, glob: str) -> str:
    negation = "!" if glob.startswith("!") else ""
    glob = glob.removeprefix("!")
    path = glob.removeprefix("./").removeprefix("/")
    if path.removeprefix("**/").startswith(f"{prefix}/"):
        return negation + path
    is_at_any_depth = "/" not in glob.rstrip("/") and glob != "**"
    if is_at_any_depth:
        path = f"**/{path}"
    return f"{negation}{prefix}/{path}"
