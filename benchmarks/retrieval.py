"""No search, one search and ReAct on HotpotQA, with every question's passages pooled in one folder.

    python -m benchmarks.retrieval QUESTIONS.jsonl [--half dev] [--first 30] [--traces]
    python -m benchmarks.retrieval QUESTIONS.jsonl --search-only

Each line of QUESTIONS.jsonl has a `question`, its `answer`, a `type` (bridge or comparison) and `passages`,
each with a `title`, a `text` and whether it is `supporting`.
"""

import argparse
import re
import string
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.halves import read_half
from react_course.agent.loop import run_agent
from react_course.agent.model import Model
from react_course.agent.trace import Run
from react_course.aids import Aids
from react_course.evaluation.batch import add_batch_arguments, count, print_failure, print_score, run_batch
from react_course.evaluation.ledger import fingerprint
from react_course.evaluation.methods import without_tools
from react_course.evaluation.running import Result, result_of, wilson
from react_course.evaluation.scoring import Question, Words
from react_course.models import get_model
from react_course.tools.retrieval.folder import FolderIndex
from react_course.tools.retrieval.tool import search_folder

Json = dict[str, Any]
KINDS = ["bridge", "comparison"]
METHODS = ["no search", "one search", "ReAct"]
BRIEFLY = "The answer is a name, a date, a number, a short phrase, yes or no, and never a sentence."
ONE_REPLY = f'{BRIEFLY} Think in one sentence, and then write "Answer:" and the answer.'
EXAMPLE = """Question: What colour is the van that serves Dover?
Thought: First find which van serves Dover.
Action: search_files
Action Input: {"query": "Dover van"}
Observation: [Dover.md] Dover: Served by Bessie.
Thought: The van is Bessie. Next, its colour.
Action: search_files
Action Input: {"query": "Bessie colour"}
Observation: [Bessie.md] Bessie: Painted green.
Thought: That answers it.
Final Answer: green [Bessie.md]"""


def pool(rows: list[Json], folder: Path) -> dict[str, str]:
    """Write a file for each article, and return the files' names by title."""
    names = {}
    for title, text in sorted({p["title"]: p["text"] for row in rows for p in row["passages"]}.items()):
        stem = " ".join(re.findall(r"\w+", title))[:60] or "_"
        while (path := folder / f"{stem}.md").exists():
            stem += "_"
        path.write_text(f"# {title}\n\n{text}", encoding="utf-8")
        names[title] = path.name
    return names


def normal(answer: str) -> list[str]:
    """HotpotQA's rule ignores case, punctuation and articles. Ours ignores citations too."""
    plain = (
        re.sub(r"\[[^\]]*\.md\]", " ", answer).lower().translate(str.maketrans("", "", string.punctuation))
    )
    return re.sub(r"\b(a|an|the)\b", " ", plain).split()


def attempt(method: str, question: str, model: Model, search: Callable[[str], str]) -> Run:
    if method == "ReAct":
        aids = Aids(
            examples=EXAMPLE, grammar=bool(model.aids), grounding=False
        )  # the others have no such check
        return run_agent(question, model, [search], instructions=BRIEFLY, aids=aids, max_observation=None)
    passages = f"{search(question)}\n\n" if method == "one search" else ""
    return without_tools(ONE_REPLY, Question(f"{passages}Question: {question}", Words("")), model)


def print_recall(rows: list[Json], names: dict[str, str], folder: Path) -> None:
    """How often one search for the whole question returns a passage of both supporting articles."""
    index = FolderIndex(folder)
    for kind in KINDS:
        asked = [row for row in rows if row["type"] == kind]
        for results in (2, 3, 5, 10) if asked else ():
            hits = []
            for row in asked:
                found = {file for file, _ in index.search(row["question"], results)}
                hits.append([names[p["title"]] in found for p in row["passages"] if p["supporting"]])
            both, (low, high) = sum(map(all, hits)), wilson(sum(map(all, hits)), len(hits))
            print(
                f"{kind}, {results} results: both in {both} of {len(hits)} ({both / len(hits):.0%}, "
                f"interval {low:.0%} to {high:.0%}), at least one in {sum(map(any, hits))}"
            )


def print_answers(args: argparse.Namespace, folder: Path) -> None:
    model, search = get_model(args.model), search_folder(folder, results=args.results)
    rows = {row["question"]: row for row in read_half(args.questions, args.half, "question")[: args.first]}
    who = fingerprint(model, Path(__file__).read_bytes(), args.questions.read_bytes(), args.results)
    items = [(method, question) for question in rows for method in METHODS]
    runs = dict(run_batch(args, who, items, lambda item: attempt(*item, model, search)))
    finished = [question for question in rows if all((method, question) in runs for method in METHODS)]
    for method in METHODS:  # on the same questions, even if the time ran out
        results: list[Result] = []
        for question in finished:
            row, run = rows[question], runs[method, question]
            right = run.answer is not None and normal(run.answer) == normal(row["answer"])
            results.append(result_of(question, row["type"], "right" if right else "wrong", run))
            if args.traces and not right:
                print_failure(results[-1], True, f"[wanted: {row['answer']}]")
        for kind in KINDS:
            print_score(f"{method}, {kind}", [result for result in results if result.kind == kind])


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--results", type=count, default=3, help="passages from each search")
    parser.add_argument("--search-only", action="store_true", help="measure the search alone, on both halves")
    add_batch_arguments(parser, "retrieval.jsonl")
    args = parser.parse_args(arguments)
    rows = [row for half in ("dev", "test") for row in read_half(args.questions, half, "question")]
    with TemporaryDirectory() as folder:
        names = pool(rows, Path(folder))
        print(f"{len(names):,} articles are pooled from {len(rows)} questions.")
        if args.search_only:
            print_recall(rows, names, Path(folder))
        else:
            print_answers(args, Path(folder))


if __name__ == "__main__":
    main()
