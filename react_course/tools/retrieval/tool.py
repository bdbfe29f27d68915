"""`search_folder`: a folder of text files as a tool."""

from collections.abc import Callable
from pathlib import Path

from react_course.agent.errors import ToolError
from react_course.tools.retrieval.citations import with_names
from react_course.tools.retrieval.folder import SUFFIXES, FolderIndex

MAX_QUERY = 1_000  # characters


def search_folder(
    path: str | Path, *, results: int = 3, name: str = "search_files", about: str = "the user's files"
) -> Callable[[str], str]:
    """A tool that returns the passages that best match a query, each under its file's name.

    The folder is read now, and each search first catches up with any file that has changed.
    `name` and `about` tell the model one folder from another.
    """
    folder = Path(path).expanduser().resolve()
    if not str(path).strip() or not folder.is_dir():
        raise ValueError(f"{str(path)!r} is not a folder. A relative path starts from {Path.cwd()}.")
    if not isinstance(results, int) or results < 1:
        raise ValueError(f"results must be a whole number, 1 or more, not {results!r}.")
    files = FolderIndex(folder)
    try:
        files.refresh()
    except ToolError as error:
        raise ValueError(str(error)) from None

    def search(query: str) -> str:
        if len(query) > MAX_QUERY:
            raise ToolError(f"The query is over {MAX_QUERY:,} characters. Give a few keywords.")
        passages = files.search(query, results)
        if not files.stamps:
            raise ToolError(f"The folder has no files to search. It needs {', '.join(SUFFIXES)} files.")
        return with_names(passages)

    search.__name__ = name
    search.__doc__ = f"Search {about} by keywords. Cite the [file] of each passage that you use."
    return search
