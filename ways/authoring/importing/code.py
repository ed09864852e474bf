"""Markdown's code, apart from its prose."""

from dataclasses import dataclass, field

from markdown_it import MarkdownIt


@dataclass
class Parts:
    prose: str = ""  # as written, without its code
    spans: list[str] = field(default_factory=list)
    blocks: list[tuple[str, str]] = field(default_factory=list)  # each with its language


def read(text: str) -> Parts:
    parts = Parts()
    prose = []
    # With only this inline rule, links and emphasis stay as they were written.
    parser = MarkdownIt("zero", {"maxNesting": 20})
    parser.enable(["fence", "list", "blockquote", "heading", "backticks"])
    for token in parser.parse(text):
        if token.type == "fence":
            parts.blocks.append((token.info.strip().partition(" ")[0].lower(), token.content))
        for child in token.children or ():
            if child.type == "code_inline":
                parts.spans.append(child.content.strip())
                prose.append("`")
            else:
                prose.append(child.content)
        prose.append("\n")
    parts.prose = "".join(prose)
    return parts
