"""Turn a cell of a solutions notebook into the cell that a learner starts from."""

import re

BEGIN, END, STUB = "# BEGIN SOLUTION", "# END SOLUTION", "# stub:"
UNWRITTEN = "raise NotImplementedError  # replace this line with your code"


def stub_of(source: str) -> str:
    """`# stub:` lines replace the line or block below them. A block that has none is left unwritten."""
    kept: list[str] = []
    lines, replaced = iter(source.split("\n")), False
    for line in lines:
        text, indent = line.strip(), line[: len(line) - len(line.lstrip())]
        if text.startswith(STUB):
            if code := text.removeprefix(STUB).removeprefix(" "):
                kept.append(indent + code)
            replaced = True
            continue
        if text == BEGIN:
            if END not in map(str.strip, lines):  # reads up to the end of the block
                raise ValueError(f"a {BEGIN} has no {END}")
            if not replaced:
                kept.append(indent + UNWRITTEN)
        elif re.search(r"(?i)#\s*((begin|end)\s+solution|stub\s*:)", text):
            raise ValueError(f"this marker is misplaced or misspelt: {text}")
        elif not replaced:
            kept.append(line)
        replaced = False
    if replaced:
        raise ValueError(f"a {STUB} line has nothing below it to replace")
    return "\n".join(kept)
