"""The many ways to write a time, reduced to the few that times.py reads."""

import re

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
NUMBERS = (
    {word: str(number) for number, word in enumerate(SMALL.split())}
    | {word: f"{number}th" for number, word in enumerate(ORDINALS.split())}
    | {"twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "thirtieth": "30th"}
)
# Applied in order, each to whole words.
REWORDINGS = {
    r"([2-5])0[ -]([1-9](?:th)?)(?! ?(?:am|pm))": r"\1\2",
    r"(\d+ (?:minutes?|hours?)) and \d+ (?:seconds?|2th|minutes?)": r"\1",
    r"(\d\d?(?:am|pm)?)-(\d\d? ?(?:am|pm))": r"\1 to \2",
    r"half an hour": "30 minutes",
    r"half past (\d+)": r"\1:30",
    r"(?:a )?quarter past (\d+)": r"\1:15",
    r"(\d{1,2}) ([0-5]\d) ?(am|pm)": r"\1:\2\3",
    r"(?:a )?couple(?: of)?": "2",
    r"(?:a )?few|several": "3",
    r"(?:a )?fortnight": "2 weeks",
    r"an? (minute|hour|day|week|month|year)": r"1 \1",
    r"(\d+)-(hour|day|week)": r"\1 \2",
    r"tmrw?|tomm?orr?ows?": "tomorrow",
    r"todays|(?:all|the|this) day(?! after)|daily": "today",
    r"tonights?|tonite|overnight|after (?:sunset|dark)": "tonight",
    r"(?:12 ?(?:pm )?)?(?:noon|midday)|lunch ?time": "12pm",
    r"(?:12 ?(?:am )?)?midnight": "12am night",
    r"sunrise|dawn": "morning",
    r"sunset|dusk": "evening",
    r"weekly|week ahead": "7 days",
    r"(?:this |the )?(?:up)?coming (weekend|[a-z]+day)": r"\1",
    r"(?:up)?coming|following": "next",
    r"the next week": "next 7 days",
    r"next (days|hours)": r"next 3 \1",
    r"in a (?:bit|while)|shortly": "next 3 hours",
    r"any ?time soon": "soon",
    r"now today|today now": "now",
    r"today tomorrow": "today and tomorrow",
    r"from (?:now|today)$|(?<=s )(?:later|ahead|time)": "hence",
    r"currently|current(?! week| month)|present|moment|immediately": "now",
    r"the|as|of|on|at|for|around|about|right|rest|remainder|during|over|whole|all|sometime|time|early|late"
    r"|forecast|weather|starting|between|from|by|current": "",
}


def tidy(when: str) -> str:
    """A time in standard words: "At three p.m. on Friday" becomes "3 pm friday"."""
    text = re.sub(r"['’]s?|[,?!]|\.(?!\d)", "", when.lower().replace("_", " "))
    text = re.sub(r"(?<=\d)t(?=\d)", " ", text)  # as in 2027-01-15T09:00
    text = re.sub(r"[a-z]+", lambda word: NUMBERS.get(word[0], word[0]), text)
    for spelling, standard in REWORDINGS.items():
        text = " ".join(re.sub(rf"\b(?:{spelling})\b", standard, text).split())
    return text
