"""Search Wikipedia: find the best page, then read its summary."""

import html
import os
import re
from typing import Any
from urllib.parse import quote

from react_course.agent.errors import ToolError
from react_course.agent.safeguards.actions import shorten
from react_course.tools.samples import using_samples
from react_course.tools.web import get_json

MAX_QUERY = 300  # characters, which is Wikipedia's own limit
MAX_SUMMARY = 900

# Written for the course, with rounded figures. None of it is Wikipedia's text.
SAMPLE_PAGES = {
    "France": "A country in western Europe. Its capital is Paris. Its population is about 68,000,000.",
    "India": "A country in southern Asia. Its capital is New Delhi. Its population is about 1,430,000,000.",
    "Japan": "An island country in eastern Asia. Its capital is Tokyo. Its population is about 124,000,000.",
    "Kenya": "A country in eastern Africa. Its capital is Nairobi. Its population is about 55,000,000.",
    "Brazil": "A country in South America. Its capital is Brasília. Its population is about 212,000,000.",
    "Mount Everest": "The highest mountain above sea level, in the Himalayas. Its height is 8,849 metres.",
    "Eiffel Tower": "An iron tower in Paris, finished in 1889. Its height is 330 metres.",
    "Ada Lovelace": "An English mathematician, born in 1815, who wrote a program for the Analytical Engine.",
}


def search(query: str) -> str:
    """Search Wikipedia for facts about a place, person or thing."""
    query = " ".join(query.split())
    if not 0 < len(query) <= MAX_QUERY:
        raise ToolError(f"Give a few words to search for, in at most {MAX_QUERY} characters.")
    if using_samples():
        return search_samples(query)
    pages = fetch("/w/rest.php/v1/search/page", q=query, limit=3).get("pages")
    if not isinstance(pages, list) or not all(isinstance(page, dict) and page.get("key") for page in pages):
        raise ToolError("Wikipedia sent a reply that is not a list of pages.")
    for page in pages:
        summary = fetch(f"/api/rest_v1/page/summary/{quote(page['key'], safe='')}")
        if summary.get("type") != "disambiguation" and summary.get("extract"):
            return describe(page, summary["extract"])
    raise ToolError(f"Wikipedia has no article for {query!r}. Try fewer or more exact words.")


def fetch(path: str, **params: Any) -> dict[str, Any]:
    """Wikipedia asks who is calling, and allows more requests to those who give a contact address."""
    base = (os.environ.get("WIKIPEDIA_URL") or "https://en.wikipedia.org").strip().rstrip("/")
    contact = os.environ.get("WIKIPEDIA_CONTACT", "").strip()
    if not (contact.isascii() and contact.isprintable()):
        raise ToolError("WIKIPEDIA_CONTACT must be an email address or a URL, in ASCII on one line.")
    agent = f"react-course/0.1 ({contact or 'a course on building agents'})"
    return get_json(base + path, params, "Wikipedia", headers={"User-Agent": agent})


def describe(page: dict[str, Any], extract: str) -> str:
    """The summary, and the passage that matched, which often holds the very fact that was asked for."""
    title, text = page.get("title") or page["key"], shorten(" ".join(extract.split()), MAX_SUMMARY)
    passage = " ".join(html.unescape(re.sub(r"<[^<>]*>", "", page.get("excerpt") or "")).split())
    matched = f" Matching passage: ...{passage}..." if passage not in text else ""
    return f"{title}: {text}{matched} (Wikipedia, CC BY-SA 4.0)"


def search_samples(query: str) -> str:
    words = set(re.findall(r"\w+", query.casefold()))
    for title, text in SAMPLE_PAGES.items():
        if set(title.casefold().split()) - {"mount", "ada"} <= words:
            return f"{title}: {text} (sample data, not Wikipedia)"
    raise ToolError(f"The offline sample has no page for {query!r}. It has: {', '.join(SAMPLE_PAGES)}.")
