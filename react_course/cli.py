"""The `react-course` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from react_course.agent.errors import ExplainedError

# Each module has add_arguments(parser), and run(args), which returns an exit code or None.
COMMANDS = {
    "ask": ("react_course.commands.ask", "put a question to the weather agent"),
    "serve": ("react_course.commands.serve", "serve the weather agent over HTTP"),
    "mcp": ("react_course.commands.mcp", "serve the weather tools to an MCP host"),
    "eval": ("react_course.commands.evaluate", "score a model on the course's questions"),
    "doctor": ("react_course.setup_check", "check that this machine is ready for the course"),
    "init": ("react_course.commands.init", "copy the course into a folder"),
    "grade": ("react_course.grading.command", "score a class's exercise notebooks"),
    "gradescope": ("react_course.grading.gradescope", "make an autograder to upload to Gradescope"),
    "bundle": ("react_course.publishing.bundle", "copy the course for students, without solutions"),
    "slides": ("react_course.publishing.slides", "make a slide deck from each lesson"),
    "site": ("react_course.publishing.site", "make a static web site of the lessons"),
    "share-model": ("react_course.commands.share_model", "serve the local model to a whole room"),
    "build": ("react_course.publishing.build", "fill the `# From` cells and derive exercises/"),
    "record": ("react_course.publishing.record", "run notebooks and store their outputs"),
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # not every terminal can print °C

    parser = argparse.ArgumentParser(prog="react-course", description="Build a ReAct agent from scratch.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        if not Path(__file__).parents[1].joinpath(f"{module_name.replace('.', '/')}.py").exists():
            continue  # a student's copy has none of the teacher's commands
        command = commands.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:  # so that no command waits for another's imports
            module = import_module(module_name)
            module.add_arguments(command)
    args = parser.parse_args(argv or ["--help"])

    try:
        return module.run(args) or 0
    except (ExplainedError, OSError, ValueError) as error:
        print(f"react-course {argv[0]}: {' '.join(str(error).split())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
