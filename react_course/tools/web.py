"""Fetch JSON from a web service, politely: with a time-out, a cache and errors that a model can read."""

import time
from functools import lru_cache
from typing import Any

from react_course.agent.errors import RunStopped, ToolError

TIMEOUT = 10  # seconds
CACHE_SECONDS = 600  # Open-Meteo's current readings change every 15 minutes

Pairs = tuple[tuple[str, Any], ...]


def get_json(url: str, params: dict[str, Any], service: str, headers: dict[str, str] | None = None) -> Any:
    """The service's reply. A class shares one address and its limit, so good replies are reused."""
    period = int(time.time() // CACHE_SECONDS)
    return _fetch(url, tuple(params.items()), service, tuple((headers or {}).items()), period)


def forget_replies() -> None:
    _fetch.cache_clear()


@lru_cache(maxsize=512)
def _fetch(url: str, params: Pairs, service: str, headers: Pairs, period: int) -> Any:
    import requests

    try:
        response = requests.get(url, params=dict(params), headers=dict(headers), timeout=TIMEOUT)
    except requests.ConnectionError:
        raise RunStopped(f"{service} could not be reached. Is there a network?", "no_network") from None
    except requests.Timeout:
        raise ToolError(f"{service} timed out: it did not reply within {TIMEOUT} seconds.") from None
    except requests.RequestException as error:  # its text holds the URL, which may hold a key
        raise ToolError(f"The request to {service} failed with {type(error).__name__}.") from None
    try:
        body = response.json()
    except ValueError:
        body = None
    reason = f" {str(body['reason'])[:200]}" if isinstance(body, dict) and "reason" in body else ""
    if response.status_code == 429:
        raise ToolError(f"{service} has had too many requests (429), so try again later.{reason}")
    if not response.ok:
        raise ToolError(f"{service} refused the request ({response.status_code}).{reason}")
    if not isinstance(body, dict):
        raise ToolError(f"{service} sent a reply that is not the JSON expected.")
    return body
