"""Follow a project's import lines, to find the course's files and the libraries that it needs."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import PurePosixPath

from react_course.export.folder import CannotExport, as_text
from react_course.folders import COURSE, PACKAGE

ROOT = PACKAGE.parent
HELPERS = '"""The names that this project takes from the agent library in react_course/."""\n\n'


def parsed(name: str, code: bytes) -> ast.Module:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError) as error:
        raise CannotExport(f"{name} is not valid Python: {error}".replace("<unknown>, ", "")) from None


def imports_in(name: str, code: bytes) -> Iterator[tuple[str, str]]:
    """`from a.b import c` gives ("a.b", "c"), and `import a.b` gives ("a.b", "")."""
    for node in ast.walk(parsed(name, code)):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from ((node.module, alias.name) for alias in node.names)


@cache
def homes() -> dict[str, str]:
    """The module that each name in helpers.py comes from."""
    return {name: module for module, name in imports_in("helpers.py", (ROOT / "helpers.py").read_bytes())}


def file_of(module: str) -> str | None:
    stem = module.replace(".", "/")
    return next((name for name in (f"{stem}.py", f"{stem}/__init__.py") if (ROOT / name).is_file()), None)


def support_for(project: dict[str, bytes]) -> dict[str, bytes]:
    """The course's modules that the project imports, a helpers.py for them, and requirements.txt."""
    library: dict[str, bytes] = {}
    helpers: dict[str, set[str]] = {}
    outside: set[str] = set()
    waiting = [(name, code) for name, code in project.items() if name.endswith(".py")]
    own = {PurePosixPath(part).stem for name, _ in waiting for part in name.split("/")}
    for importer, code in waiting:
        for module, name in imports_in(importer, code):
            if module == "helpers":
                if name not in homes():
                    raise CannotExport(
                        f"{importer} must name what it takes from helpers: `from helpers import ToolError`."
                        + (f" There is no {name} there." if name.isidentifier() else "")
                    )
                module = homes()[name]
                helpers.setdefault(module, set()).add(name)
            if module.startswith(f"{PACKAGE.name}.practice"):
                raise CannotExport(
                    f"{importer} imports {name or module}, which needs the course's notebooks. "
                    "To use a part that you wrote in an exercise, paste it into the file."
                )
            if (top := module.partition(".")[0]) != PACKAGE.name:
                outside.add(top)
            elif (file := file_of(f"{module}.{name}") or file_of(module)) and file not in library:
                library[file] = (ROOT / file).read_bytes()
                waiting.append((file, library[file]))

    lines = [f"from {module} import {', '.join(sorted(helpers[module]))}\n" for module in sorted(helpers)]
    needed = requirements(outside - own - sys.stdlib_module_names, project.get("requirements.txt", b""))
    return packaged(library) | {"helpers.py": "".join([HELPERS, *lines]).encode(), "requirements.txt": needed}


def packaged(library: dict[str, bytes]) -> dict[str, bytes]:
    """Add the data files that modules name, the licence, and an empty __init__.py where none is used."""
    folders = {folder for name in library for folder in PurePosixPath(name).parents[:-1]}
    empty = {f"{folder}/__init__.py": b"" for folder in folders}
    beside = [path for folder in folders for path in (ROOT / folder).glob("*.*") if path.suffix != ".py"]
    named = [path for path in beside if any(path.name.encode() in code for code in library.values())]
    data = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in named}
    return empty | library | data | {f"{PACKAGE.name}/LICENSE": (COURSE / "LICENSE").read_bytes()}


def requirements(modules: set[str], listed: bytes) -> bytes:
    """The learner's own list, and then whatever provides these modules here, at this version or later."""
    providers = packages_distributions()
    if not listed and (missing := sorted(modules - providers.keys())):
        raise CannotExport(
            f"The project imports {missing[0]}, which is neither in its folder nor installed. "
            "Move it into the folder, or name its package in a requirements.txt there."
        )
    names = sorted({name for module in modules for name in providers.get(module, [])}, key=str.lower)
    lines = as_text(listed).splitlines() + [f"{name}>={version(name)}" for name in names]
    return "".join(f"{line}\n" for line in lines).encode()
