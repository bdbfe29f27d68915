"""The surroundings in which notebooks are recorded and tested: the same on every machine."""

import os
import re
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from react_course.weather.stand_in import stand_in

PERSONAL = re.compile(r"^(REACT|OTEL|LANGSMITH|LANGCHAIN|LITELLM)_|_(API_KEY|API_BASE|BASE_URL|PROXY)$", re.I)


def closed_url() -> str:
    """An address on this machine at which nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def isolated(**variables: str) -> Iterator[Path]:
    """No settings, keys, model, progress or internet; a stand-in for Open-Meteo. Yields a scratch folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, stand_in():
        nowhere = closed_url()
        environment = {name: value for name, value in os.environ.items() if not PERSONAL.search(name)}
        environment |= {
            "REACT_CACHE": str(Path(scratch, "cache")),
            "REACT_PROGRESS": str(Path(scratch, "progress.json")),
            "REACT_EXERCISES": str(Path(scratch, "exercises")),
            # A proxy that is not there: any request for another machine, Wikipedia too, fails at once.
            "HTTP_PROXY": nowhere,
            "HTTPS_PROXY": nowhere,
            "NO_PROXY": "127.0.0.1,localhost",
            "LITELLM_MODE": "PRODUCTION",  # or litellm reads keys from a .env file
        }
        with patch.dict(os.environ, environment | variables, clear=True):
            yield Path(scratch)
