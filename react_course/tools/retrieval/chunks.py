"""Chunking: cut a document into passages that are short, and that make sense alone."""

import re
import textwrap

HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.{0,200})")  # a longer line is ordinary text
SENTENCE_END = re.compile(
    r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=[ \t]*[-*|])"
)  # or of a list item or row


def sections(text: str) -> list[tuple[list[str], list[str]]]:
    """Each part of a Markdown text, as the headings that it stands under and its lines."""
    found: list[tuple[list[str], list[str]]] = [([], [])]
    above: dict[int, str] = {}
    in_code = False
    for line in text.splitlines():
        in_code ^= line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2
        if in_code or not (heading := HEADING.fullmatch(line)):
            found[-1][1].append(line)
            continue
        depth = len(heading[1])
        if above and depth > max(above) and not "".join(found[-1][1]).strip():
            found.pop()  # a heading with only subheadings lives on in theirs
        above = {level: title for level, title in above.items() if level < depth} | {depth: heading[2]}
        found.append((list(above.values()), []))
    return found


def pack(text: str, size: int) -> list[str]:
    """Whole sentences, joined into pieces of at most `size` characters. Only a longer sentence is cut."""
    pieces: list[str] = []
    for sentence in SENTENCE_END.split(text):
        sentence = " ".join(sentence.split())
        for part in textwrap.wrap(sentence, size) if len(sentence) > size else [sentence]:
            if pieces and len(pieces[-1]) + 1 + len(part) <= size:
                pieces[-1] = f"{pieces[-1]} {part}".strip()
            elif part:
                pieces.append(part)
    return pieces


def chunk(text: str, size: int = 450) -> list[str]:
    """A document's passages. Each is one line, and starts with the headings that it stands under."""
    passages = []
    for headings, lines in sections(text):
        title, body = " ".join(" > ".join(headings).split()), "\n".join(lines)
        if len(title) > 100:  # too long to repeat in full
            title, body = f"…{title[-99:]}", f"{title}\n\n{body}"
        pieces = pack(body, size)
        passages += [f"{title}: {piece}" if title else piece for piece in pieces] or [title]
    return [passage for passage in passages if passage]
