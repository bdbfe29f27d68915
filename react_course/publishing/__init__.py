"""For teachers and authors: handing the course out, and the build of generated files."""

import sys

# nbformat imports jsonschema, which spends a second on this optional checker of a format no notebook uses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
