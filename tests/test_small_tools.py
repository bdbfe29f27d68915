from datetime import date

import pytest

from react_course.agent.errors import ToolError
from react_course.tools.small import PRICES, get_date, lookup, price_lookup


@pytest.mark.parametrize("item", ["onions", " Onion ", '"ONIONS".', "the onions"])
def test_an_item_is_found_however_it_is_typed(item):
    assert price_lookup(item) == "onions costs 35 rupees per kg"


def test_prices_can_be_edited(monkeypatch):
    monkeypatch.setitem(PRICES, "Green Tea", 900)
    assert price_lookup("green tea") == "Green Tea costs 900 rupees per kg"


@pytest.mark.parametrize(
    "item, advice",
    [
        ("pohha", "mean poha"),
        ("poha and sev", "mean poha or sev"),
        ("saffron", "'saffron'. Tell"),
        ("", "Tell"),
    ],
)
def test_a_miss_offers_only_what_may_have_been_meant(item, advice):
    with pytest.raises(ToolError, match=advice):
        price_lookup(item)


def test_glossary():
    assert lookup("react").startswith("ReAct: ")
    with pytest.raises(ToolError, match="stop sequence"):
        lookup("quark")


def test_date():
    before, said, after = date.today(), get_date(), date.today()
    assert any(day.isoformat() in said and f"{day:%A}" in said for day in (before, after))
