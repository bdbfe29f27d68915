"""What the live cells run on: the real thing where there is one, and otherwise a labelled substitute."""

import atexit
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from react_course.agent.errors import ExplainedError
from react_course.agent.model import Model
from react_course.models import chosen_name, get_model
from react_course.models.weights import SIZES, weights_path
from react_course.tools.samples import SAMPLE_WEATHER, using_samples
from react_course.tools.web import forget_replies
from react_course.weather.places import find_place
from react_course.weather.service import FORECAST_URL, GEOCODING_URL, fetch_forecast, is_sample

ADDRESSES = {"OPEN_METEO_GEOCODING_URL": GEOCODING_URL, "OPEN_METEO_FORECAST_URL": FORECAST_URL}
ENABLE_LOCAL = f'To use the real model, run get_model("local") once: {SIZES}.'

_fallback = ExitStack()
atexit.register(_fallback.close)  # any later, the stand-in's thread is frozen and can never be stopped


def has_local_model() -> bool:
    """A notebook's stored outputs show what a newcomer sees, so while recording the answer is no."""
    return weights_path().exists() and not os.environ.get("REACT_RECORD")


def live_model() -> Model:
    """A model for questions that no recording covers: the chosen one, the local one, or else practice."""
    if chosen_name().lower() != "recorded":
        return get_model()
    if has_local_model():
        return get_model("local")
    print(f"No language model is set up, so the practice model (a set of rules) stands in.\n{ENABLE_LOCAL}")
    return get_model("practice")


def weather_is_live() -> bool:
    """Try both of Open-Meteo's endpoints. Raises an ExplainedError if either cannot be used."""
    forget_replies()  # or the cache would answer for a service that has since gone down
    place = find_place("London")
    return not is_sample(fetch_forecast(place["latitude"], place["longitude"]))


def weather_urls() -> tuple[str, str]:
    """The geocoding and forecast addresses to use: Open-Meteo's, or a stand-in's if it cannot be reached.

    It says which. The course's weather tools follow the same choice, until this is called again.
    """
    _fallback.close()
    try:
        live, trouble = weather_is_live(), "Offline mode is on." if using_samples() else ""
    except ExplainedError as error:
        live, trouble = False, str(error)
    if trouble:
        _fallback.enter_context(sample_service())
        print(f"{trouble} Run this cell again to retry.")
    if live:
        print("Connected to Open-Meteo: the weather is live.")
    else:
        print(f"NOT LIVE: a stand-in on this machine answers for Open-Meteo, with {SAMPLE_WEATHER}.")
    geocoding, forecast = (os.environ.get(name, url) for name, url in ADDRESSES.items())
    return geocoding, forecast


@contextmanager
def sample_service() -> Iterator[None]:
    """Inside this block, Open-Meteo's two variables name a stand-in that serves labelled samples."""
    from react_course.weather.stand_in import stand_in

    # A proxy, which is often why the service is out of reach, cannot reach this machine either.
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")  # noqa: SIM112
    if "127.0.0.1" not in direct:
        os.environ["no_proxy"] = f"{direct},127.0.0.1".lstrip(",")  # noqa: SIM112
    with stand_in():
        yield
