"""`react-course serve`: the weather agent behind an HTTP API."""

import argparse
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import uvicorn

from react_course.agent.trace import Run
from react_course.commands.listening import listen
from react_course.commands.options import add_agent_options, agent_settings
from react_course.models import get_model
from react_course.serving.api import LOOPBACK, make_app
from react_course.serving.bodies import WeatherQuery
from react_course.serving.spans import configured, spans_of
from react_course.weather.agent import ask_weather


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_agent_options(parser)
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="default: 8000; 0 for any free one"
    )
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
    parser.add_argument(
        "--max-runs", type=int, metavar="N", help="questions at once (default: 4 for local, otherwise 16)"
    )


def traced(agent: Callable[..., Run], model_name: str, cleanup: ExitStack) -> Callable[..., Run]:
    """The agent, with each run's spans sent in the background, so that no client waits for the collector."""
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    outbox = BatchSpanProcessor(OTLPSpanExporter())
    cleanup.callback(outbox.shutdown)

    def ask(question: str, **settings: Any) -> Run:
        result = agent(question, **settings)
        for span in spans_of(result, model_name=model_name):
            outbox.on_end(span)
        return result

    return ask


def run(args: argparse.Namespace) -> None:
    with listen(args.host, args.port) as listener, ExitStack() as cleanup:
        settings, model = agent_settings(args), get_model(args.model)
        agent: Callable[..., Run] = partial(ask_weather, model=model, **settings)
        if configured():
            agent = traced(agent, model.name, cleanup)
        # The local model writes one reply at a time, so more runs would only wait longer.
        max_runs = (4 if model.aids else 16) if args.max_runs is None else args.max_runs
        app = make_app(agent, max_runs, LOOPBACK if args.host in LOOPBACK else ["*"], WeatherQuery)

        if args.host not in LOOPBACK:
            print(
                "Warning: there is no login. Whoever can reach this port can use the model.", file=sys.stderr
            )
        url = f"http://{args.host}:{listener.getsockname()[1]}"
        print(f"Serving the weather agent at {url} (try it at {url}/docs). Ctrl-C stops it.")
        print(f"Model: {model.label}. Tracing: {'on' if configured() else 'off'}.", flush=True)
        logging.basicConfig(format="%(levelname)s: %(message)s")
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the last spans are still sent
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, ws="none")).run([listener])
