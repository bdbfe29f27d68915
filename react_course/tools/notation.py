"""Arithmetic as people type it, rewritten as Python would have it."""

import re
import unicodedata

from react_course.agent.errors import ToolError

SYMBOLS = {"×": "*", "·": "*", "⋅": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "π": "pi"}
SYMBOLS |= dict.fromkeys("₹$€£¥", "")
NUMBER = r"(?<![\w.])\d*\.?\d+"
GROUPED = re.compile(r"(?<![\w.])(?<!\d,)[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?!,?\d)")  # 1,200 and 1,20,000
# % is a remainder only when a number follows it, as in 10 % 3 and 10 % -3. In 15%-20 the minus subtracts.
PERCENTAGE = re.compile(rf"({NUMBER})(?: ?% ?(of)\b|%(?! ?[\w.(])| %(?! ?-?[\w.(]))")


def as_python(expression: str) -> str:
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"**\g<0>", expression)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans(SYMBOLS))
    text = " ".join(text.lower().split()).rstrip("=? ")
    text = GROUPED.sub(ungroup, text)
    text = re.sub(r"(?<=[\d)%]) ?x ?(?=[\d(])", "*", text)
    text = re.sub(rf"√ ?({NUMBER})", r"sqrt(\1)", text).replace("√", "sqrt")
    text = re.sub(r"(?<![\w.])0+(?=\d)", "", text)
    text = PERCENTAGE.sub(percent, text)
    if re.search(r"\S%(-| \S)", text):
        raise ToolError("That % could be a percentage or a remainder. Write 15% of 200, or 15 % 200.")
    return text


def ungroup(number: re.Match[str]) -> str:
    """Drop the commas in 1,200, except where they may stand between a function's arguments."""
    before, after = number.string[: number.start()], number.string[number.end() :]
    if re.search(r"(max|min|pow) ?\($", before) and re.match(r"[.\d]*\)", after) and ",0" not in number[0]:
        return number[0]  # these need two arguments, so max(1,200) has only one reading
    calls: list[str] = []
    for bracket in re.finditer(r"(\w*) ?\(|\)", before):
        calls = calls[:-1] if bracket[0] == ")" else [*calls, bracket[1]]
    if calls and calls[-1] in ("max", "min", "pow", "round", "log"):
        raise ToolError(
            f"{number[0]} inside {calls[-1]}() could be one number or several. "
            "Leave commas out of numbers, and put a space after a comma between numbers."
        )
    return number[0].replace(",", "")


def percent(share: re.Match[str]) -> str:
    """5% is 5/100. In `200 + 5%` a till would add 10 and a mathematician 0.05, so that is refused."""
    before, after = share.string[: share.start()], share.string[share.end() :]
    added = re.search(r"[\w)] ?[+-] ?$", before) and not re.search(r"(^|\() ?1 ?[+-] ?$", before)
    if added and not share[2] and not after.lstrip().startswith("*"):
        raise ToolError(f"Say what the {share[1]}% is of, as in 200 + {share[1]}% of 200.")
    return f"({share[1]}/100)" + ("*" if share[2] else "")
