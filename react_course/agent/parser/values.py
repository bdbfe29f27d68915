"""Take the wrapping off what follows a label: quotes, code fences, brackets, JSON."""

import json
import re
from contextlib import suppress
from typing import Any

QUOTES = {'"""': '"""', '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "«": "»", "「": "」"}
BRACKETS = {"(": ")", "[": "]"}
FENCE_LINE = re.compile(r"\n[ \t]*+```")


def read_input(text: str) -> str | dict[str, Any]:
    """A JSON object if the text starts with one, and otherwise the text without its wrapping."""
    text = unfence(text) if text.startswith("```") else unquote(FENCE_LINE.split(text)[0].strip())
    if (bare := text.lstrip("`")).startswith("{"):
        with suppress(ValueError, RecursionError):
            return json.JSONDecoder(parse_constant=int).raw_decode(bare)[0]  # int refuses NaN and Infinity
    return text


def unfence(text: str) -> str:
    """What is inside the code fence that the text starts with, without the name of its language."""
    inside = text.lstrip("`").partition("```")[0].rstrip()
    return re.sub(r"\A(?:(?:JSON|[a-z]*+)[ \t]*+\n|json\s*+(?=\{))", "", inside).strip()


def unquote(text: str) -> str:
    """Remove one pair of quotes, if it wraps the whole text: `"a" or "b"` keeps all four."""
    for left, right in QUOTES.items():
        if text.startswith(left) and text.endswith(right) and len(text) >= 2 * len(left):
            inside = text[len(left) : -len(right)]
            if left == '"' and re.fullmatch(r'(?:[^"\\]|\\")*+', inside):
                return inside.replace('\\"', '"').strip()
            before, quote, after = inside.partition(right)
            closes_early = quote and left not in before and left in after and not after[:1].isalnum()
            return text if closes_early else inside.strip()
    return text


def split_call(text: str) -> tuple[str, str, str] | None:
    """`search[otters] and so on` as ("search", "otters", " and so on"), or None if it is not a call."""
    call = re.match(r"[`*]*+([\w\\.-]++)[`*]*+(?: (?=\[))?([(\[])", text)
    if not call:
        return None
    depth = 0
    for piece in re.finditer(r'\\.|"(?:\\.|[^"\\\n])*+"|[()\[\]]', text[call.start(2) :]):
        depth += (piece[0] == call[2]) - (piece[0] == BRACKETS[call[2]])
        if depth == 0:
            end = call.start(2) + piece.start()
            rest_of_line = text[end + 1 :].partition("\n")[0]
            if call[2] not in rest_of_line:  # a stray bracket, as in search('smiley :)'), is content
                end += rest_of_line.rfind(piece[0]) + 1
            return call[1], text[call.end() : end].strip(), text[end + 1 :]
    return None
