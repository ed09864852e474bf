"""What a person is asking for: their own words apart from what they pasted, or the offer that they took."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

EDGE = 1500  # characters at each end of a long prompt whose lines are looked at one by one
FEWEST_ODD_LINES = 3  # fewer than this are a path or a command that the person typed
LONGEST_ASSENT = 60
LONGEST_OFFER = 400
LONGEST_LIST = 1500

_FENCE = re.compile(r"```+|^ {0,3}~~~+", re.MULTILINE)
_PLAIN_WORD = re.compile(
    r"[(\"'`*¿¡]*+[A-Za-z\u00c0-\u1fff\u3000-\ud7ff\uff00-\uffef'\u2019-]++[)\"'`*,.:;!?]*"
)
_LOG_LINE = re.compile(
    r"""\W{0,3}\d+[-:/]\d+[-:/]\d | \[(?![ x]\]|Image)[^\]]{1,60}\](?!\() | at\ \S+(?:\ \S+)?\ ?\(
    | File\ " | Traceback\ \( | Uncaught\b | Caused\ by: | Exception\ in\ thread | npm\ (?:ERR|error|warn)
    | \W{0,4}(?:DEBUG|INFO|WARN|WARNING|ERROR|TRACE|FATAL|FAIL|FAILED|PASS|PASSED)\b
    | [\w.]*(?:Error|Exception|Warning): | (?:error|fatal|panic|warning)(?:\[\w+\]|\ \w+\d)?:
    | \S+\.\w+:\d+(?::|\ \W|\ [A-Z]) | (?:\(\S+\)\ )?[^\s@]+@\S{1,200}.{0,60}[$%]\  | PS\ \w:\\ | E\ {3}
    | [\u2500-\u259f\u2713-\u2718\u23bf\u2a2f]""",
    re.VERBOSE,
)
_LOG_AFTER_PROSE = re.compile(r"(?<=[:?.]) +(?=\[\w|Traceback \(|Uncaught |[\w.]*(?:Error|Exception): )")
_YES = """yes yeah yep yup y sure ok okay alright proceed ahead do go good great perfect agreed approved lgtm
    please ja jo gerne mach oui vas-y sí si sim dale да давай はい お願いします 好 好的 是的 可以 네"""
_AROUND_YES = """it that this so both them all for on with and then now let's lets sounds looks thanks thank
    you idea option the bitte das es genau por favor hazlo"""
_ASSENTING = frozenset([*_YES.split(), *"123456789"])
_IN_ASSENT = _ASSENTING | frozenset(_AROUND_YES.split())
_PRAISE = frozenset(["good", "great", "perfect"])
_WORD = re.compile(r"[\w'-]+")
_NUMBER = re.compile(r"\b\d\b")
_ITEM = re.compile(r"^[*# ]*(?:Option )?(\d)[.):]\W*(.+)", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_OFFER = re.compile(
    r"\b(?:(?:do you )?want me to|would you like(?: me)?(?: to)?|(?:shall|should) (?:I|we)|ready to|soll ich"
    r"|if you(?: want|'d like| like),? I(?: can|'ll)|like me to|I can(?: also)?)\b",
    re.IGNORECASE,
)


class Line(Enum):
    BLANK = "blank"
    PROSE = "prose"
    ODD = "odd"  # code, data or a path
    LOG = "log"


@dataclass(frozen=True)
class PromptParts:
    prose: str
    paste: str = ""  # of a long one, only the ends


@lru_cache(1)
def read(prompt: str) -> PromptParts:
    unfenced, fenced = _split_fences(prompt)
    if len(unfenced) <= 2 * EDGE:
        prose, pasted = _split_lines(unfenced)
    else:
        prose, pasted = _split_long(unfenced)
    return PromptParts("\n".join(prose).strip(), ends("\n".join([*pasted, *fenced]), EDGE))


def ends(text: str, edge: int) -> str:
    if len(text) <= 2 * edge:
        return text
    return f"{text[:edge]}\n{text[-edge:]}"


def _split_fences(text: str) -> tuple[str, list[str]]:
    """The text outside closed code fences, and that of each fence."""
    if "```" not in text and "~~~" not in text:
        return text, []
    outside, inside = [], []
    start = 0
    opening = None
    for fence in _FENCE.finditer(text):
        if not opening:
            opening = fence
        elif fence[0].lstrip().startswith(opening[0].lstrip()):
            outside.append(text[start : opening.start()])
            inside.append(text[opening.end() : fence.start()])
            start = fence.end()
            opening = None
    return " ".join([*outside, text[start:]]), inside


def _split_long(text: str) -> tuple[list[str], list[str]]:
    """The middle is taken for a paste if much of the ends is one."""
    head = text[:EDGE].rpartition("\n")[0] or text[:EDGE]
    tail = text[-EDGE:].partition("\n")[2].lstrip() or text[-EDGE:]
    prose, pasted = _split_lines(f"{head}\n{tail}")
    if 2 * sum(map(len, pasted)) < sum(map(len, prose)):
        return [text], pasted
    return prose, pasted


def _split_lines(text: str) -> tuple[list[str], list[str]]:
    lines = _LOG_AFTER_PROSE.sub("\n", text).splitlines()
    kinds = [_kind(line) for line in lines]
    machine = {Line.LOG}
    if Line.LOG in kinds or kinds.count(Line.ODD) >= FEWEST_ODD_LINES:
        machine.add(Line.ODD)
    if len(lines) == 1 and len(text) < 200 and text.startswith("["):
        machine = set()  # a ticket's number or a tag, before a request
    prose: list[str] = []
    pasted: list[str] = []
    in_paste = False
    for line, kind, following in zip(lines, kinds, [*kinds[1:], Line.BLANK], strict=False):
        continues = in_paste and kind is Line.PROSE and (line[0].isspace() or following in machine)
        in_paste = kind in machine or continues
        if in_paste:
            pasted.append(line)
        else:
            prose.append(line)
    return prose, pasted


def _kind(line: str) -> Line:
    words = line.split(maxsplit=30)[:30]
    if not words:
        return Line.BLANK
    if _LOG_LINE.match(line.lstrip()):
        return Line.LOG
    plain = sum(1 for word in words if _PLAIN_WORD.fullmatch(word))
    if 2 * plain < len(words) or words[-1].endswith(("{", ");")):
        return Line.ODD
    return Line.PROSE


def is_assent(prompt: str) -> bool:
    """Whether a prompt says yes, or picks a number, and nothing else."""
    if len(prompt) > LONGEST_ASSENT or "?" in prompt:
        return False
    words = set(_WORD.findall(prompt.lower().replace("\u2019", "'")))
    only_thanks = not words.isdisjoint(("thanks", "thank")) and words & _ASSENTING <= {"ok", *_PRAISE}
    return words <= _IN_ASSENT and not words.isdisjoint(_ASSENTING) and not only_thanks


def accepted(assent: str, reply: str) -> str:
    """What the agent's reply offered: the numbered items that were picked, or else its closing offer."""
    items = dict(_ITEM.findall(reply[-LONGEST_LIST:]))
    picked = [items[number] for number in _NUMBER.findall(assent) if number in items]
    return "\n".join(picked) or _offer_in(reply)


def _offer_in(reply: str) -> str:
    """What the end of an agent's reply offers to do; empty if it offers nothing."""
    closing = [part for part in _SENTENCE_END.split(reply[-LONGEST_OFFER:]) if part.strip()][-3:]
    for sentence in reversed(closing):
        offer = _OFFER.search(sentence)
        if offer:
            return sentence[offer.end() :].strip(" ?*")
    for sentence in reversed(closing):
        if sentence.rstrip(" *").endswith(("?", "\uff1f")):
            return sentence.strip(" ?*")
    return ""
