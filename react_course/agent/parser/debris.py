"""The parser's first pass: drop what is not the reply at all."""

import re

from react_course.agent.parser.sections import TOKEN, count_fences, find_labels, kind

# What is left of "Observation:" and its decoration when a stop sequence cuts into it.
PIECES = "|".join("Observation"[:length] for length in range(1, 12))
STOP_PIECE = re.compile(rf"[*#\d.) -]{{0,8}}(?:{PIECES}|OBSERVATION)(?: \d+)?[*:]*+|(?:- )?\*\*|#+|-")
OPENING_TOKENS = re.compile(rf"\A(?:\s*+{TOKEN})++")
CLOSING_TOKEN = re.compile(rf"(?m){TOKEN}(?=[ \t]*+(?:$|{TOKEN}))")


def drop_debris(reply: str) -> str:
    """Remove what is not the reply: private reasoning, chat-template tokens, a piece of the stop sequence."""
    text = drop_thinking(reply.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff"))
    text = OPENING_TOKENS.sub("", text)
    text = CLOSING_TOKEN.split(text, maxsplit=1)[0].strip()
    body, _, last_line = text.rpartition("\n")
    next_number = re.match(r"\d[.)] ", body) and re.fullmatch(r"\d[.)]", last_line)
    if body and (STOP_PIECE.fullmatch(last_line.strip()) or next_number):
        text = body.rstrip()
    return plain_fence(text)


def drop_thinking(text: str) -> str:
    """Remove <think> blocks. One that never closes takes the rest of the reply with it."""
    if "think" not in text.lower():
        return text
    step = next((m.start() for m in find_labels(text) if kind(m) in ("action", "answer")), len(text))
    closed = re.search(r"</think(?:ing)?>", text)
    anywhere = re.search(r"<think(?:ing)?>", text[: min(step, closed.start())]) if closed else None
    opener = anywhere or re.search(r"(?im)(?:^|(?<=thought:))[ \t]*+<think(?:ing)?>", text)
    if opener and not count_fences(text[step : opener.start()]) % 2:
        blocks = r"(?is)\A(?:\s*+<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z))++"
        return text[: opener.start()] + "\n" + re.sub(blocks, "", text[opener.start() :])
    # Some chat templates write the opening tag themselves, so that the reply holds only the closing one.
    closer = re.search(r"(?m)^</think>|</think>(?=[ ]*+(?:\n\s*+\S|\*{0,2}(?:Thought|Action|Final)))", text)
    return text[closer.end() :] if closer and "<think>" not in text[: closer.start()] else text


def plain_fence(text: str) -> str:
    """Write a fence around the whole reply in one way only, for later passes to drop."""
    opening = re.match(r"(`{3,}+|~{3,}+)(?:\w*+[ \t]*+\n)?", text)
    if not opening:
        return text
    inside = text[opening.end() :]
    closed = inside.endswith(opening[1])
    return f"```\n{inside.removesuffix(opening[1]).rstrip()}\n```" if closed else f"```\n{inside}"
