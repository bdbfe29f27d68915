"""Comparing what people type, whatever its case, accents, punctuation or slips."""

import re
import unicodedata
from difflib import SequenceMatcher


def plain(text: str) -> str:
    """Text without case or accents."""
    letters = unicodedata.normalize("NFKD", text.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def bare(text: str) -> str:
    """Plain words without punctuation: "St. John's" becomes "st johns"."""
    return " ".join(re.findall(r"\w+", re.sub("[.'’]", "", plain(text))))


def mentions(text: str, name: str) -> bool:
    """Whether the text has this name in it. A long name may be a little misspelt."""
    words, wanted = bare(text.replace("'s", " 's").replace("’s", " 's")).split(), bare(name)
    if f" {wanted} " in f" {bare(text)} ":
        return True
    size = len(wanted.split())
    phrases = (" ".join(words[start : start + size]) for start in range(len(words)))
    least = 0.8 if len(wanted) > 5 else 1
    return any(SequenceMatcher(None, phrase, wanted).ratio() >= least for phrase in phrases)


def listed(items: list[str]) -> str:
    """["a", "b", "c"] as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
