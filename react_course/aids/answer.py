"""Write the answer in a fresh, short prompt that holds only the question and the facts found."""

from typing import Any

from react_course.agent.model import Message, ModelFunction, Reply
from react_course.agent.parser import FinalAnswer, parse
from react_course.aids.progress import fact_sheet, read_progress

INSTRUCTION = "Answer the question in one sentence, using only the facts given."
ONE_LINE = r'root ::= "Answer: " [^\n ] [^\n]*'
# A model that opens with "Yes," or "No," has decided before it has looked, so it may not write those.
NO_VERDICT_FIRST = {" Yes": False, " No": False}


def with_fresh_answer(model: ModelFunction, writer: ModelFunction) -> ModelFunction:
    def answering(messages: list[Message], **options: Any) -> str:
        may_act = getattr(options.get("grammar"), "tools", True)
        if may_act:  # if it can only answer, a draft would be wasted
            draft = model(messages, **options)
            if not isinstance(parse(draft), FinalAnswer):
                return draft
        progress = read_progress(messages)
        sheet = fact_sheet(progress.without(progress.mended), facts_last=True)
        prompt = [{"role": "system", "content": INSTRUCTION}, {"role": "user", "content": sheet}]
        answer = writer(prompt, grammar=ONE_LINE, logit_bias=NO_VERDICT_FIRST)
        return Reply(f"Final {answer}", cut_off=getattr(answer, "cut_off", False))

    return answering
