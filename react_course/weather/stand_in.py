"""A stand-in for Open-Meteo on this machine, so that tests run the real HTTP code with no network."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from react_course.json_server import JsonHandler, json_server
from react_course.weather import samples as sample_weather

ENDPOINTS = {"/v1/search": sample_weather.search, "/v1/forecast": sample_weather.forecast}


class Handler(JsonHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        try:
            self.reply(200, ENDPOINTS[url.path](dict(parse_qsl(url.query))))
        except (ValueError, KeyError) as error:
            self.reply(400, {"reason": str(error), "error": True})


@contextmanager
def stand_in() -> Iterator[None]:
    """Serve the sample weather on a free loopback port, and point this process at it."""
    with json_server(Handler) as server:
        addresses = {
            "OPEN_METEO_GEOCODING_URL": f"{server.url}/v1/search",
            "OPEN_METEO_FORECAST_URL": f"{server.url}/v1/forecast",
        }
        before = {name: os.environ[name] for name in addresses if name in os.environ}
        os.environ.update(addresses)
        try:
            yield
        finally:
            for name in addresses:
                os.environ.pop(name, None)
            os.environ.update(before)
