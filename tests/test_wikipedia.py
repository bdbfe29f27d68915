from urllib.parse import parse_qs, unquote, urlsplit
from uuid import uuid4

import pytest

from react_course.agent.errors import RunStopped, ToolError
from react_course.json_server import JsonHandler, json_server
from react_course.testing import closed_url
from react_course.tools.samples import sample_data
from react_course.tools.wikipedia import search

SEARCHES = {
    "population of France": [
        {
            "key": "France",
            "title": "France",
            "excerpt": 'a <span class="m">population</span> of 68&#160;million',
        }
    ],
    "Mercury": [
        {"key": "Mercury"},
        {"key": "Empty"},
        {"key": "Mercury_(planet)", "title": "Mercury (planet)"},
    ],
    "R&B #1?": [{"key": "AC/DC?", "title": "AC/DC?", "excerpt": None}],
    "odd": [None],
}
SUMMARIES = {
    "France": {"type": "standard", "extract": "France is\na country."},
    "Mercury": {"type": "disambiguation", "extract": "Mercury may refer to:"},
    "Empty": {"type": "no-extract", "extract": ""},
    "Mercury_(planet)": {"type": "standard", "extract": "The first planet."},
    "AC/DC?": {"type": "standard", "extract": "A band."},
}


class Wikipedia(JsonHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.agents.append(self.headers["User-Agent"])
        query = parse_qs(url.query).get("q", [""])[0]
        if url.path.endswith("/w/rest.php/v1/search/page"):
            body = {"pages": SEARCHES.get(query, [])}
        else:
            body = SUMMARIES[unquote(url.path.rpartition("/")[2])]
        status, body = (int(query), b"plain text") if query.isdigit() else (200, body)
        self.reply(status, body)


@pytest.fixture
def wikipedia(monkeypatch):
    with json_server(Wikipedia) as server:
        server.agents = []
        # A path of its own keeps each test clear of replies cached for an earlier server on the same port.
        monkeypatch.setenv("WIKIPEDIA_URL", f"{server.url}/{uuid4().hex}/")
        yield server


def test_gives_the_summary_the_passage_and_the_credit(wikipedia, monkeypatch):
    monkeypatch.setenv("WIKIPEDIA_CONTACT", "teacher@example.org\n")
    assert search(" population  of France") == (
        "France: France is a country. Matching passage: ...a population of 68 million... "
        "(Wikipedia, CC BY-SA 4.0)"
    )
    search("population of France")
    assert wikipedia.agents == ["react-course/0.1 (teacher@example.org)"] * 2


def test_skips_disambiguation_and_empty_pages(wikipedia):
    assert search("Mercury").startswith("Mercury (planet): The first planet.")


def test_queries_and_titles_stay_text(wikipedia):
    assert search("R&B #1?").startswith("AC/DC?: A band.")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("zzz", "no article"),
        ("429", "too many"),
        ("403", "403"),
        ("200", "not the JSON"),
        ("odd", "not a list"),
    ],
)
def test_each_failure_is_told_apart(wikipedia, query, message):
    with pytest.raises(ToolError, match=message):
        search(query)


@pytest.mark.parametrize("query", [" ", "a" * 301])
def test_a_bad_query_is_not_sent(wikipedia, query):
    with pytest.raises(ToolError, match="a few words"):
        search(query)
    assert not wikipedia.agents


def test_with_no_network_only_the_labelled_sample_answers(monkeypatch):
    monkeypatch.setenv("WIKIPEDIA_URL", closed_url())
    with pytest.raises(RunStopped, match="could not be reached"):
        search("France")
    with sample_data():
        assert search("France's population").endswith("68,000,000. (sample data, not Wikipedia)")
        with pytest.raises(ToolError, match="offline sample"):
            search("Peru")
