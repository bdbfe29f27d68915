"""Names that Open-Meteo's geocoder lacks: it indexes no states, and knows few short forms."""

from react_course.weather.words import bare

_STATES = """
AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
DC District of Columbia, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa,
KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan,
MN Minnesota, MS Mississippi, MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire,
NJ New Jersey, NM New Mexico, NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma,
OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas,
UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming, AB Alberta,
BC British Columbia, MB Manitoba, NB New Brunswick, NL Newfoundland and Labrador, NS Nova Scotia,
NT Northwest Territories, NU Nunavut, ON Ontario, PE Prince Edward Island, QC Quebec, SK Saskatchewan,
YT Yukon, NSW New South Wales, QLD Queensland, SA South Australia, TAS Tasmania, VIC Victoria,
ENG England, SCT Scotland, WLS Wales, NIR Northern Ireland
"""
STATES = dict(entry.strip().split(" ", 1) for entry in _STATES.split(","))
COUNTRIES = {
    "UK": "United Kingdom",
    "Britain": "United Kingdom",
    "Great Britain": "United Kingdom",
    "US": "United States",
    "USA": "United States",
    "America": "United States",
    "UAE": "United Arab Emirates",
}
# Short for a town, even where a state has the same name.
TOWNS = {
    "los angeles": "Los Angeles",
    "la": "Los Angeles",
    "ny": "New York",
    "nyc": "New York",
    "ny city": "New York",
    "new york": "New York",
    "new york city": "New York",
    "san francisco": "San Francisco",
    "sf": "San Francisco",
    "dc": "Washington",
    "washington": "Washington",
    "quebec": "Quebec",
    "victoria": "Victoria",
}
REGIONS = {bare(form): name for short, name in (STATES | COUNTRIES).items() for form in (short, name)}


def in_full(region: str) -> str:
    """A region's full name: "Ohio" for "OH". A name that is not listed stays as it is."""
    return REGIONS.get(bare(region), region)
