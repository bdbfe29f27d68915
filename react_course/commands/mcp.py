"""`react-course mcp`: the weather tools, for any MCP host."""

import argparse
import os
import sys

from react_course.commands.options import add_weather_options
from react_course.tools.mcp.server import serve_tools
from react_course.tools.samples import go_offline
from react_course.weather.agent import weather_tools


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_weather_options(parser)


def run(args: argparse.Namespace) -> None:
    tools = weather_tools(args.home or os.environ.get("REACT_HOME"), args.units)
    if args.offline:
        go_offline()
    if sys.stdin.isatty():
        print(
            "Waiting for MCP messages. An MCP host should start this command. Ctrl-C stops it.",
            file=sys.stderr,
        )
    serve_tools(tools)
