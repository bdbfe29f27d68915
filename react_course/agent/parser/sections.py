"""What a label looks like, and the parser's third pass: split a reply at its labels.

A pattern that is tried at many places looks a bounded distance ahead, or never gives back what it has
matched (`*+`). That keeps the time linear in the length of the reply.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

# A label is a margin (bullets, numbers, bold, #), a name, a tail (a number, the end of the bold) and a colon.
SPELLINGS = {
    "input": r"(?:(?:action|tool)[ \xa0\t\d\\_-]{0,5})?(?:input|arguments|args|parameters)",
    "observation": r"observation|(?:action|tool)[ _](?:output|result|response)",
    "action": r"action|tool(?:[ _]name)?",
    "answer": r"final[ \xa0\t\\_-]{0,5}answer",
    "thought": r"thought",
    "question": r"(?:new |next )?question|human|user",
}
NAMES = "|".join(f"(?P<{label}>{spelling})" for label, spelling in SPELLINGS.items())
MARGIN = r"""[ \t]*+(?:[#* -]{0,6}step[ ]\d)?(?:[^\w\n"'`“‘({<]|[\d_]){0,12}+"""
TAIL = r"[ \xa0\t\d#*_()\]]{0,12}+"
LABEL = re.compile(rf"(?im)^(?P<margin>{MARGIN})(?:{NAMES})(?P<tail>{TAIL})(?P<colon>[:：]|$)")

# An action's label, one word, and an input's label: hard to write by accident.
INPUT_LABEL = rf"\*{{0,2}}(?i:{SPELLINGS['input']})"
WHOLE_ACTION = rf"\*{{0,2}}(?i:action|tool){TAIL}[:：][ *]{{0,4}}[^\s:]{{1,80}}[\s|]{{1,8}}{INPUT_LABEL}"

# After a label: the rest of its line, and then the end of the reply or another turn.
NEW_TURN = re.compile(
    r"(?i)[\s*]*+.*+\s*+(?:(?:```)?\Z|"
    rf"{MARGIN}(?:thought|action|observation|assistant|{SPELLINGS['answer']}){TAIL}[:：\n])"
)

# A blank line, a rule, or a heading that counts the steps. A bare "Step 2" could be an input.
DIVIDER = re.compile(r"(?i)|[-=*_]{3,}|[*=\[ -]*+(?:step|iteration) \d++[:*=\] -]++|#++[* ]*+step \d.*")

# A chat template's marker, such as <|im_end|>.
TOKEN = r"(?:<[|｜][^<>\n]{1,40}[|｜]>|</s>|<eos>|<\w{1,8}_of_turn>|\[/?INST\])"


@dataclass(frozen=True)
class Section:
    label: str
    text: str
    fenced: bool = False  # whether its label stands inside a code fence
    doubtful: bool = False  # whether the line that ended it may have been its own last line


def split_sections(text: str) -> list[Section]:
    """Cut the text at its labels. Whatever comes before the first one counts as a thought."""
    sections: list[Section] = []
    current, start, seen, fences, fences_before, in_example = None, 0, 0, 0, 0, False
    for match in find_labels(text):
        fences += count_fences(text[seen : match.start()])
        seen, inside = match.start(), kind(current) if current else "thought"
        if current and inside in ("input", "answer"):
            introduced = text[max(start, seen - 8) : seen].rstrip().endswith(":")
            in_example = inside == "answer" and (in_example or introduced)
            if (fences - fences_before) % 2 or in_example or belongs_to(current, match):
                continue
        sections.append(make_section(current, drop_divider(text[start:seen]), fences_before))
        current, start, fences_before = match, match.end(), fences
    last = make_section(current, text[start:], fences_before)
    if sections and last.label == "question" and len(last.text.removesuffix("```").splitlines()) == 1:
        sections[-1] = replace(sections[-1], doubtful=True)
    return [*sections, last]


def find_labels(text: str) -> Iterator[re.Match[str]]:
    """A label starts its line. It ends in a colon, or else is a heading."""
    return (m for m in LABEL.finditer(text) if m["colon"] or "#" in m["margin"] or "**" in m["tail"])


def kind(match: re.Match[str]) -> str:
    return next(filter(match.group, SPELLINGS))


def count_fences(text: str) -> int:
    """How many lines open or close a code block. Backticks in the middle of a sentence do neither."""
    if "```" not in text:
        return 0
    edges = (line for line in text.split("\n") if re.search(r"(?:^|[:：])[ \t*]*+```|```\w*+\s*+$", line))
    return sum(len(re.findall(r"`{3,}", line)) % 2 for line in edges)


def belongs_to(current: re.Match[str], match: re.Match[str]) -> bool:
    """Whether a line that looks like a label is part of the input or the answer that is being read."""
    text, indent = match.string, len(match["margin"]) - len(current["margin"])
    if kind(current) == "input":
        in_object = "{" in text[current.end() : current.end() + 4]
        return in_object and indent >= 2 and kind(match) != "observation"
    listed, answer_listed = (bool(re.search(r"[-+•>\d]|\* ", m["margin"])) for m in (match, current))
    set_apart = (listed and not answer_listed) or (current["colon"] and not match["colon"])
    if set_apart or (indent >= 4 and match["margin"].isspace()):
        return True
    # An answer runs until the model starts a new turn.
    if kind(match) == "observation" or (match["question"] or "").lower() == "user":
        return not re.compile(r"(?i).*+\s++\*{0,2}(?:thought|final answer|question)").match(text, match.end())
    if kind(match) in ("question", "thought"):  # a quiz or a diary has such lines too
        return not NEW_TURN.match(text, match.end())
    return kind(match) != "answer" and not re.compile(WHOLE_ACTION).match(text, match.end("margin"))


def drop_divider(text: str) -> str:
    """Remove last lines, such as --- or `Step 2:`, that only divide one section from the next."""
    lines = text.split("\n")
    while len(lines) > 1 and DIVIDER.fullmatch(lines[-1].strip()):
        lines.pop()
    return "\n".join(lines)


def make_section(match: re.Match[str] | None, text: str, fences_before: int) -> Section:
    """The text after a label, without the end of any bold that began before the label."""
    if match is None:
        return Section("thought", "" if DIVIDER.fullmatch(text.strip()) else text.strip())
    bold = re.search(r"\*\*+|__|[*_]$", match["margin"])
    if bold and (mark := bold[0]) not in match["tail"]:
        line, newline, rest = text.partition("\n")
        whole_line = line.rstrip().endswith(mark) and not line.startswith(mark)
        text = line.rstrip().removesuffix(mark) + newline + rest if whole_line else text.replace(mark, "", 1)
    return Section(kind(match), text.strip(), fenced=fences_before % 2 == 1)
