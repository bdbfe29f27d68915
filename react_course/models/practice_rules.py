"""What the practice model knows: for each kind of question, a plan.

A plan is a generator. It yields (thought, tool, input), is sent the observation, and returns the answer.
A question with a part that no rule covers is declined whole, rather than answered in part.
"""

import re
from collections.abc import Generator

from react_course.agent.tools import ToolInput
from react_course.tools.calculator import FUNCTIONS

Plan = Generator[tuple[str, str, ToolInput], str, str]

MAX_QUESTION = 400  # characters
NUMBER = r"-?\d+(?:,\d\d+)*(?:\.\d+)?"
NO_RULE = (
    "I am the practice model, and I have no rule for it. My rules cover arithmetic, the shop's prices, "
    "the weather in one city, a country's population, the glossary and today's date. "
    'For the weather, ask as in "Will it rain in Oslo tomorrow?".'
)
OPERATOR_WORDS = {
    r"multiplied by|multiply (?:it )?by|times": "*",
    r"divided by|divide (?:it )?by": "/",
    r"plus|add": "+",
    r"minus|subtract": "-",
    r"(?:raised )?to (?:the )?power(?: of)?": "^",
    r"squared": "^ 2",
    r"cubed": "^ 3",
    r"doubled|double it": "* 2",
    r"halved|halve it": "/ 2",
    r"in fahrenheit": "* 9 / 5 + 32",
    r"percent|per cent": "%",
}
FIRST_WORDS = {"square root of": "sqrt({})", "square root": "sqrt({})", "twice": "{} * 2", "double": "{} * 2"}
FIRST_WORDS |= {"half of": "{} / 2", "half": "{} / 2"}
FILLER = (
    r"(?i)\b(?:what's|what|is|are|the|its|it|that|of|and|then|please|tell|me|how|much|many|calculate|compute"
    r"|work|out|find|get|take|current|currently|right|now|today|number|result)\b|[?,]|[.!]+(?!\d)"
)
TOPICS = {
    "all": "weather|forecast",
    "temperature": "temperature|hot|cold|warm",
    "rain": "rain(?:ing|y)?|umbrella",
    "snow": "snow(?:ing|y)?",
    "storm": "storms?|thunderstorms?",
    "wind": "windy?",
    "humidity": "humid(?:ity)?",
    "cloud": "sunny|cloudy",
    "clothing": "jacket|coat",
    "sunrise": "sunrise|sunset",
}
WEATHER = rf"(?i:\b(?:{'|'.join(TOPICS.values())})\b)"
PADDING = r"(?i:\b(?:will|be|going|to|do|i|need|should|take|wear|an?|like|there|chance|speed|outside|for)\b)"
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
MONTH = r"january|february|march|april|may|june|july|august|september|october|november|december"
NTH = r"\d\d?(?:st|nd|rd|th)?"
TIME = (
    r"(?i)\b(?:(?:in|on|at|this|next|last|the) )*(?:today(?!')|tomorrow|tonight|yesterday|morning|afternoon"
    rf"|evening|night|noon|midnight|week(?:end)?|month|{WEEKDAY}|(?:{NTH} )?(?:{MONTH})(?: {NTH})?"
    r"|\w+ (?:hours?|days?|weeks?)|\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d)\b"
)
AFTER_PLACE = (
    r"today|tomorrow|tonight|now|right|currently|this|at|on|and|or|is|do|will|should|like|be|in|please"
    r"|multipl\w+|divide\w*|times|plus|minus|squared|cubed|doubled|halved|raised|to|then|what|next|by|yesterday"
)
PLACE = rf"((?:(?!(?:{AFTER_PLACE})\b)(?:St\.|[^\W\d][\w'’-]*)(?:,? |\b))+)"
NOT_A_PLACE = r"(?:the|an?) [a-z]|(?i:fahrenheit|celsius|all\b|rain\b|snow\b)"
DEFINITION = (
    r"(?i)(?:define|look up|what is the meaning of|what does(?=.* mean\W*$))"
    r" (.+?)(?: mean| in the glossary)?[.?]*"
)
DATE_WORD = r"(?:what|which|is|it|the|today|s|of|week|current)"
DATE = rf"(?i)(?:{DATE_WORD}\W+)*(?:date|day)(?:\W+{DATE_WORD})*\W*"
ITEM = r"([a-z]+(?: (?!(?:and|with|plus|including|costs?|at|in|per|come|if|for|today|please)\b)[a-z]+)?)"
WEIGHED = rf"(?i)(\d*\.?\d+) ?(kgs?|kilo(?:gram)?s?|g|grams?) (?:of )?{ITEM}"
TAXED = r"(?i)(\d*\.?\d+) ?% (?:GST|tax|VAT)|(?:GST|tax|VAT) (?:of|at) (\d*\.?\d+) ?%"


class Stuck(Exception):
    """The rules cannot go on. The message says why."""


def choose_plan(question: str, tools: dict[str, list[str]]) -> Plan:
    if len(question) > MAX_QUESTION:
        raise Stuck(NO_RULE)
    if term := re.fullmatch(DEFINITION, question):
        return relay("The glossary may have it.", "lookup", term[1])
    if re.search(WEATHER, question) and not re.fullmatch(r"(?i)what is (?:an? )?\w+\W*", question):
        return weather(question, find_place("in|for|at|of", re.sub(TIME, ";", question)) or "", tools)
    if country := find_place("population of|people live in", question):
        return population(question, country)
    if re.search(r"(?i)\d ?(?:kg|kilo|g\b|gram)|\b(?:price|cost)s?\b", question):
        return shop(question)
    if re.fullmatch(DATE, question):
        return relay("I need the calendar.", "get_date", "", "Today is ")
    if expression := as_arithmetic(question):
        return relay("I will not do sums in my head.", "calculate", expression)
    if term := re.fullmatch(r"(?i)what(?: is|'s) (?:an? )?([a-z]+(?: [a-z]+)?)[.?]*", question):
        return relay("The glossary may have it.", "lookup", term[1])
    raise Stuck(NO_RULE)


def find_place(lead_in: str, question: str) -> str | None:
    places = re.findall(rf"(?i)\b(?:{lead_in}) {PLACE}", question)
    return next((place.strip(", ") for place in places if not re.match(NOT_A_PLACE, place)), None)


def as_arithmetic(words: str) -> str | None:
    """`What is 6 times 7?` as `6 * 7`, or None if any word is left over."""
    text = re.sub(rf"(?i)square root of ({NUMBER})", r"sqrt(\1)", words)
    text = re.sub(rf"(?i)multiply ({NUMBER}) by", r"\1 *", text)
    for spelling, symbol in OPERATOR_WORDS.items():
        text = re.sub(rf"(?i)\b(?:{spelling})\b", symbol, text)
    text = re.sub(r"(?i)^(?:what is|what's|how much is|calculate|compute|work out):?|\bthe\b", "", text)
    text = " ".join(text.split()).rstrip("?.= ")
    unknown = set(re.findall(r"[^\W\d]+", text)) - {*FUNCTIONS, "pi", "of", "x"}
    return text if re.search(r"\d|pi", text) and not unknown else None


def sum_on(quantity: str, question: str) -> str | None:
    """The sum that a question does on a quantity, with {} for its value; "{}" if none; None if unclear."""
    before, after = (re.split(rf"(?i){quantity}", question, maxsplit=1) + [""])[:2]
    words, template = f"{before} {after}", "{}"
    for spelling, shape in FIRST_WORDS.items():
        words, count = re.subn(rf"(?i)\b{spelling}\b", "", words)
        template = shape.format(template) if count else template
    rest = as_arithmetic("1 " + " ".join(re.sub(FILLER, " ", re.sub(r"(?<=\d),(?=\d)", "", words)).split()))
    return template + rest[1:] if rest and re.fullmatch(r"1(?: [-+*/^×÷x] ?.+)?", rest) else None


def read(pattern: str, observation: str) -> str:
    if not (found := re.search(pattern, observation)):
        raise Stuck(f"I could not find what I need in the observation {observation[:80]!r}.")
    return found[1]


def caveat(observation: str) -> str:
    """An answer that rests on sample data says so."""
    return " (sample data)" if "sample data" in observation else ""


def relay(thought: str, tool: str, given: str, opening: str = "") -> Plan:
    return opening + (yield thought, tool, given)


def shop(question: str) -> Plan:
    basket, tax = re.findall(WEIGHED, question), re.search(TAXED, question)
    unread = re.sub(WEIGHED, "", re.sub(TAXED, "", question, count=1))
    if re.search(r"(?i)\d|\b(?:half|discount|off|change|gst|tax|vat)\b|\b(?:kg|kilos?) of", unread):
        raise Stuck(NO_RULE)
    if not basket:
        single = re.search(rf"(?i)(?:(?:price|cost) of|does|do) {ITEM}(?: costs?| per kg)*\W*$", question)
        if not single or tax:
            raise Stuck(NO_RULE)
        return (yield f"I need the price of {single[1]}.", "price_lookup", single[1])
    terms = []
    for amount, unit, name in basket:
        price = read(f"({NUMBER})", (yield f"I need the price of {name}.", "price_lookup", name))
        terms.append(f"{amount}{'' if unit[0] in 'kK' else ' / 1000'} * {price}")
    expression = f"({' + '.join(terms)}) * (1 + {tax[1] or tax[2]} / 100)" if tax else " + ".join(terms)
    total = yield "I have the prices, so I can work out the total.", "calculate", expression
    return f"The total is {read(f'({NUMBER})', total)} rupees."


def population(question: str, country: str) -> Plan:
    template = sum_on(rf"(?:population of|people live in) {re.escape(country)}", question)
    if template is None:
        raise Stuck(NO_RULE)
    page = yield f"I need the population of {country}.", "search", f"population of {country}"
    people = read(r"(?i)population\D{0,60}?(\d[\d,.]* [mb]illion|\d{1,3}(?:,\d{3})+|\d{5,})", page)
    answer = f"The population of {country} is about {people}"
    if template != "{}":
        number = people.replace(",", "").replace(" million", "e6").replace(" billion", "e9")
        result = yield "Now I can do the sum.", "calculate", template.format(number)
        answer += f", and {template.format(number)} is {result}"
    return f"{answer}{caveat(page)}."


def weather(question: str, city: str, tools: dict[str, list[str]]) -> Plan:
    """The place, the time and the topic go to the tool. Any word besides those must be mere padding."""
    rest = re.sub(rf"(?i)\b(?:in|for|at|of) {re.escape(city)}", " ", question) if city else question
    when = " ".join(re.findall(TIME, rest)) or "now"
    rest = re.sub(TIME, " ", rest)
    topics = {topic for topic, words in TOPICS.items() if re.search(rf"(?i)\b(?:{words})\b", rest)} - {"all"}
    topic = topics.pop() if len(topics) == 1 else "all"
    template = "{}"
    if re.search(r"\w", re.sub(f"{WEATHER}|{PADDING}", " ", re.sub(FILLER, " ", rest))):
        template = sum_on("temperature", rest) or "" if (topic, when) == ("temperature", "now") else ""
    inputs = {"city": city or "home", "when": when, "topic": topic}
    accepted = tools.get("get_weather", list(inputs) if "geocode_city" not in tools else [])
    if not template or topics or ("when" not in accepted and when not in ("now", "today")):
        raise Stuck(NO_RULE)
    if "get_weather" in tools or "geocode_city" not in tools:
        given = {name: value for name, value in inputs.items() if name in accepted}
        report = yield (
            f"I need the weather {f'in {city}' if city else 'at home'}.",
            "get_weather",
            given or city,
        )
    else:
        found = yield f"I need to know where {city} is.", "geocode_city", city
        spot = {name: float(read(rf"{name}\W+?({NUMBER})", found)) for name in ("latitude", "longitude")}
        report = yield "Now I can get the weather there.", "get_current_weather", spot
        report = f"{found.partition(':')[0]}. {report}"
    if template == "{}":
        return report
    degrees, unit = read(rf"({NUMBER}) ?°", report), read(r"\d ?(°[CF]?)", report)
    if "9 / 5" in template and unit == "°F":  # the tool has converted it already
        template = template.replace(" * 9 / 5 + 32", "")
    answer = f"It is {degrees} {unit} in {city or 'your town'}"
    if template != "{}":
        expression = template.format(f"({degrees})" if degrees.startswith("-") else degrees)
        result = yield "Now I can do the sum.", "calculate", expression
        answer += f", and {expression} is {result}"
    return f"{answer}{caveat(report)}."
