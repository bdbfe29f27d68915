"""Three small tools that need no network: a shop's prices, a glossary and the date."""

import re
from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches

from react_course.agent.errors import ToolError

# Rupees per kilogram in an imaginary shop. Change one, and the agent's answer changes.
PRICES: dict[str, float] = {
    "poha": 60,
    "sev": 240,
    "rice": 80,
    "sugar": 45,
    "tea": 520,
    "peanuts": 150,
    "onions": 35,
    "lentils": 120,
    "jaggery": 70,
}

GLOSSARY = {
    "ReAct": "A way to prompt a language model so that it takes turns at reasoning and acting with tools.",
    "agent": "A program in which a language model chooses the next step, in a loop, until a task is done.",
    "tool": "A function that a program runs when a model asks for it.",
    "observation": "The result of a tool, shown to the model so that it can choose its next step.",
    "prompt": "The text that a language model is given to continue.",
    "scratchpad": "The thoughts, actions and observations of a run so far.",
    "parser": "Code that turns text into data that a program can act on.",
    "token": "A piece of text, often part of a word, that a language model reads or writes as one unit.",
    "stop sequence": "Text at which a model is made to stop writing.",
    "hallucination": "A statement that a model makes up and presents as fact.",
    "GST": "Goods and Services Tax, which India adds to the price of most things sold.",
    "poha": "Flattened rice, and the breakfast dish that is made from it.",
    "sev": "Thin, crisp noodles of gram flour, eaten as a snack or a topping.",
    "humidity": "The amount of water vapour in the air.",
    "dew point": "The temperature to which air must cool for its water vapour to condense.",
}


def price_lookup(item: str) -> str:
    """Get the shop's price per kg of one item."""
    name = find_entry(item, PRICES)
    if name is None:
        # Told to pick from the whole list, a model prices something else and answers with that.
        near = [name for name in PRICES if get_close_matches(name, item[:200].lower().split(), cutoff=0.8)]
        advice = f" Did you mean {' or '.join(near)}?" if near else " Tell the customer so."
        raise ToolError(f"The shop has no {item[:40]!r}.{advice}")
    return f"{name} costs {PRICES[name]} rupees per kg"


def lookup(term: str) -> str:
    """Look up the meaning of a term in the glossary."""
    name = find_entry(term, GLOSSARY)
    if name is None:
        raise ToolError(f"The glossary has no {term[:40]!r}. It has: {', '.join(GLOSSARY)}.")
    return f"{name}: {GLOSSARY[name]}"


def get_date() -> str:
    """Get today's date and day of the week."""
    today = date.today()
    return f"{today:%A}, {today.day} {today:%B %Y} ({today.isoformat()})"


def find_entry(wanted: str, names: Iterable[str]) -> str | None:
    """The name that was meant, whatever its case, spacing, quotes, article or plural."""

    def plain(text: str) -> str:
        words = " ".join(re.findall(r"[\w+#]+", text.casefold()))
        return re.sub(r"^(an?|the) |s$", "", words)

    matches = [name for name in names if plain(name) == plain(wanted)]
    return wanted if wanted in matches else next(iter(matches), None)
