"""The parser's second pass: find a step that is buried in the thought, and give it a line of its own."""

import re

from react_course.agent.parser.sections import SPELLINGS, TAIL, WHOLE_ACTION, find_labels, kind

SENTENCE_START = r"(?:(?<=[.!?;|。！？])|(?<=[.!?][\"”)]))[ \t]{0,8}"
DECISION_LABEL = rf"\*{{0,2}}(?i:action|{SPELLINGS['answer']}){TAIL}[:：]"
JSON_ACTION = r"""\{\s*+"(?:thought|action|tool|name":\s*+"\w++",\s*+"(?:arg|param))"""

# In the middle of a line, a label word is only a mention unless it starts a sentence or a clause.
BURIED_ACTION = re.compile(rf"{SENTENCE_START}(?={WHOLE_ACTION})")
BURIED_STEP = re.compile(
    rf"{SENTENCE_START}(?={DECISION_LABEL})"
    rf"|(?:{SENTENCE_START}|(?<=[,:])[ ])(?={WHOLE_ACTION})"
    r"|(?<=answer)[ ](?=Final Answer:)"  # "I now know the final answer Final Answer: 4"
)
# An action with no label at all: a JSON object, Finish[...], or a line that is nothing but a call.
BARE_JSON = re.compile(rf"(?im)(?:^(?:```\w{{0,8}}|<tool_call>)?|(?<=[.:]))[ \t]*+(?={JSON_ACTION})")
BARE_STEP = re.compile(r"""(?im)^[ \t]*+(?=\{\s*+"|finish\[|\w++\[.*\]$|\w++\(["'{].*\)$)""")


def unfold(text: str) -> str:
    """Give a line and a label to a step that is buried in the thought, unless a proper action follows it."""
    after = next((m for m in find_labels(text) if kind(m) not in ("thought", "question")), None)
    thought, following = (text[: after.end("tail")], kind(after)) if after else (text, None)
    if following == "action":
        return text
    buried = (BURIED_ACTION if following == "answer" else BURIED_STEP).search(thought)
    if buried and (not after or buried.end() < after.start()):
        return f"{text[: buried.start()]}\n{text[buried.end() :]}"
    bare = BARE_JSON.search(thought) or (None if following == "answer" else BARE_STEP.search(thought))
    return f"{text[: bare.start()]}\nAction: {text[bare.end() :]}" if bare else text
