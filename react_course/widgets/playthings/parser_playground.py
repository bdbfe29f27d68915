"""`parser_playground`: the parse of a reply, as it is typed."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from react_course.agent.parser import Action, FinalAnswer, FormatError, parse
from react_course.practice.trial import shown
from react_course.widgets.cards import card, rows, verbatim
from react_course.widgets.forms import OUTPUT, menu, present, reply_box, row

EXAMPLES = {
    "A tidy action": "Thought: I need the price.\nAction: price_lookup\nAction Input: poha",
    "A final answer": "Thought: I have the total.\nFinal Answer: 693 rupees",
    "JSON input": 'Action: get_current_weather\nAction Input: {"latitude": 59.9, "longitude": 10.7}',
    "Bold labels": "**Thought:** I need the price.\n**Action:** `price_lookup`\n**Action Input:** sev",
    "An invented observation": "Action: price_lookup\nAction Input: poha\nObservation: 5\nFinal Answer: 5",
    "No labels at all": "Poha is usually quite cheap.",
}


def parse_as_html(parser: Callable[[str], Any], text: str) -> str:
    try:
        result = parser(text)
    except Exception as error:
        return card("bad", "The parser crashed", verbatim(shown(error)))
    if not isinstance(result, Action | FinalAnswer | FormatError):
        return card("plain", "The parser returned", verbatim(shown(result)))
    tone = "ask" if isinstance(result, Action) else "good" if isinstance(result, FinalAnswer) else "bad"
    return card(tone, type(result).__name__, rows({name: shown(v) for name, v in asdict(result).items()}))


def parser_playground(parser: Callable[[str], Any] = parse, text: str = EXAMPLES["A tidy action"]) -> None:
    """Edit a reply, and watch what a parser makes of it."""
    examples = menu("example", "Load an example", {"Choose…": text, **EXAMPLES}, data_fills="reply")
    present(
        "try the parser on replies of your own",
        [row(examples), row(reply_box(text)), OUTPUT],
        lambda fields, draw: draw(parse_as_html(parser, fields["reply"])),
        parse_as_html(parser, text),
        live=True,
    )
