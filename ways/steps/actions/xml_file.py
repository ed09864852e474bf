"""file_transform: XML attributes. An edit changes only the matching tags; an xpath ignores prefixes."""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ways.base.errors import WaysError
from ways.steps import values
from ways.steps.actions import disk
from ways.steps.frame import Frame, path_of
from ways.steps.values import StepResult

_NAME = re.compile(rb"<[^\s/>]+")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=/>]+)\s*=\s*("[^"]*"|'[^']*')""")
_PREFIX = re.compile(r"""("[^"]*"|'[^']*')|\{[^}]*\}|[\w.-]+:""")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
_ESCAPES = str.maketrans(_ENTITIES | {space: f"&#{ord(space)};" for space in "\n\r\t"})


def _local(name: str) -> str:
    return _PREFIX.sub(lambda found: found[1] or "", name)


def _select(data: bytes, path: Path, xpath: str) -> list[tuple[int, dict[str, str]]]:
    """Where each matching element starts, and its attributes as written."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    tags: dict[Element, tuple[int, dict[str, str]]] = {}

    def start(name: str, attributes: dict[str, str]) -> None:
        unprefixed = {_local(key): value for key, value in attributes.items()}
        tags[builder.start(_local(name), unprefixed | attributes)] = parser.CurrentByteIndex, attributes

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: builder.end(_local(name))
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise WaysError(f"{path} is not valid XML ({error}); fix it first") from None
    root, above, query = builder.close(), Element(""), _local(xpath)
    above.append(root)
    try:
        if query.startswith("/"):
            found = above.findall(f".{query}")
        else:
            found = root.findall(query) or above.findall(query)
    except (SyntaxError, TypeError, KeyError):
        advice = "use a form like .//item[@id='a']"
        raise WaysError(f"xpath {values.shown(xpath)} is not understood; {advice}") from None
    return [tags[element] for element in dict.fromkeys(found) if element in tags]


def _spelling(attr: str, attributes: dict[str, str]) -> str:
    """`{uri}name` stands for that name under any prefix."""
    if not attr.startswith("{"):
        return attr
    return next((key for key in attributes if ":" in key and _local(key) == _local(attr)), attr)


def xml_get_attr(params: dict[str, Any], frame: Frame) -> StepResult:
    path, attr = path_of(params["input_file"]), values.text(params["attr"])
    tags = _select(disk.read(path, frame), path, values.text(params["xpath"]))
    found = [attributes.get(_spelling(attr, attributes)) for _, attributes in tags]
    return StepResult({"values": found, "attr": attr}, "\n".join(map(values.text, found)))


def xml_set_attr(params: dict[str, Any], frame: Frame) -> StepResult:
    attr, xpath, value = (values.text(params[key]) for key in ("attr", "xpath", "value"))
    escaped = disk.encoded(value).decode().translate(_ESCAPES)
    with disk.editing(params, frame) as edited:
        path, data = path_of(params["input_file"]), bytes(edited)
        if not (tags := _select(data, path, xpath)):
            raise WaysError(f"no element of {path} matches {values.shown(xpath)}")
        other_encoding = re.match(rb"""[^>]*encoding\s*=\s*["'](?!utf-?8)""", data[:200], re.IGNORECASE)
        written = escaped.encode("ascii" if other_encoding else "utf-8", "xmlcharrefreplace")
        pieces, done = [], 0
        for at, attributes in sorted(tags, key=lambda tag: tag[0]):
            start, end, new = _splice(data, at, _spelling(attr, attributes), written)
            pieces += [data[done:start], new]
            done = end
        edited[:] = b"".join([*pieces, data[done:]])
        try:
            expat.ParserCreate().Parse(edited, True)
        except expat.ExpatError:
            cause = f"XML cannot hold {values.shown(value)} in {attr}"
            raise WaysError(f"{cause}, so nothing was written") from None
    return StepResult({"matched": len(tags), "attr": attr}, str(len(tags)))


def _splice(data: bytes, tag: int, attr: str, value: bytes) -> tuple[int, int, bytes]:
    if not re.fullmatch(r"[^\W\d][\w.:-]*", attr):
        advice = "write it as in the file, like xlink:href"
        raise WaysError(f"{values.shown(attr)} is not an attribute's name; {advice}")
    if not (name := _NAME.match(data, tag)):
        raise WaysError("a matching element comes from an entity; edit that by hand")
    end = name.end()
    while found := _ATTRIBUTE.match(data, end):
        if found[1] == attr.encode():
            return found.start(2) + 1, found.end(2) - 1, value
        end = found.end()
    return end, end, b' %b="%b"' % (attr.encode(), value)
