"""A stand-in for Open-Meteo on this machine, so that tests run the real HTTP code with no network."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

from react_course.json_server import JsonHandler, json_server
from react_course.weather.samples import SAMPLE_WORLD
from react_course.weather.world import World


@contextmanager
def stand_in(world: World = SAMPLE_WORLD) -> Iterator[None]:
    """Serve a made-up world on a free loopback port, and point this process at it."""
    root = f"/{uuid4().hex}"  # replies are cached by address, and another world may get this port later
    endpoints = {f"{root}/v1/search": world.search, f"{root}/v1/forecast": world.forecast}

    class Handler(JsonHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            try:
                self.reply(200, endpoints[url.path](dict(parse_qsl(url.query))))
            except KeyError as error:
                reason = f"This is a stand-in, which knows only what the course uses. It stopped at {error}."
                self.reply(400, {"reason": reason, "error": True})
            except ValueError as error:
                self.reply(400, {"reason": str(error), "error": True})

    with json_server(Handler) as server:
        addresses = {
            "OPEN_METEO_GEOCODING_URL": f"{server.url}{root}/v1/search",
            "OPEN_METEO_FORECAST_URL": f"{server.url}{root}/v1/forecast",
        }
        before = {name: os.environ[name] for name in addresses if name in os.environ}
        os.environ.update(addresses)
        try:
            yield
        finally:
            for name in addresses:
                os.environ.pop(name, None)
            os.environ.update(before)
