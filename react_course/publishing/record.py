"""`react-course record`: run notebooks as the tests will, and store their outputs."""

import argparse
import json
import os
import re
import sys
import tempfile
import time
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from react_course.agent.errors import ExplainedError
from react_course.folders import COURSE, cache_folder
from react_course.models.recorded import RECORDINGS
from react_course.publishing.notebook_files import add_notebooks_argument, named_or_all, read, write
from react_course.testing import isolated

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_notebooks_argument(parser)
    parser.add_argument(
        "--fresh", action="store_true", help="ask the local model again, for each lesson and its solutions"
    )


def run(args: argparse.Namespace) -> None:
    paths = named_or_all(args.notebooks)
    if args.fresh:
        stems = {path.stem for path in paths}
        # A lesson and its solutions share one recordings file, so neither can start afresh alone.
        paths += [path for path in named_or_all() if path.stem in stems and path not in paths]
        for stem in sorted(stems):
            set_aside(RECORDINGS / f"{stem}.jsonl")
    for path in paths:
        print(f"Recording {path.parent.name}/{path.name}", flush=True)
        record(path, args.fresh)


def set_aside(recordings: Path) -> None:
    if recordings.exists():
        kept = recordings.rename(recordings.with_suffix(f".{time.time_ns()}.old"))
        print(f"The earlier replies are kept in {kept.name}.")


def record(path: Path, fresh: bool = False) -> None:
    """Run one notebook. Its file changes only if every cell succeeds."""
    notebook = read(path)
    variables = {"REACT_RECORD": path.stem, "REACT_CACHE": str(cache_folder())}
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": path.parent}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        startup_timeout=300,
        config=Config(KernelManager={"transport_encryption": "auto"}),  # or the kernel prints a warning
    )
    try:
        with isolated(**variables, **({"REACT_RECORD_FRESH": "1"} if fresh else {})):
            client.execute()
    except (CellExecutionError, DeadKernelError) as error:
        print(re.sub(r"\x1b\[[\d;]*m", "", str(error)), file=sys.stderr)
        raise ExplainedError(f"A cell failed, so {path.name} was not changed.") from None
    tidy(notebook)
    write(path, notebook)


def tidy(notebook: NotebookNode) -> None:
    """Leave nothing that belongs to this machine or this run."""
    for name in ("widgets", "jupytext"):
        notebook.metadata.pop(name, None)
    notebook.metadata.update(METADATA)
    folders = [COURSE, sys.prefix, sys.base_prefix, Path.home(), tempfile.gettempdir()]
    machine_paths = [json.dumps(f"{folder}{os.sep}")[1:-1] for folder in folders]
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            # Without its kernel a widget says "Loading" for ever. Its plain text says what to do.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
            if output.output_type == "error":
                output.traceback = [f"{output.ename}: {output.evalue}"]
            if found := [folder for folder in machine_paths if folder in json.dumps(output)]:
                raise ExplainedError(
                    f"The output of cell [{cell.execution_count}] holds a path of this machine, {found[0]}. "
                    "The notebook was not changed."
                )
