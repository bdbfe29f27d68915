"""The HotpotQA benchmark, on made-up questions and a scripted model."""

import json

import pytest

from benchmarks import retrieval
from benchmarks.halves import digest
from react_course.agent.model import as_model

QUESTION = "Where was the captain of Petrel born?"
ARTICLES = {"Petrel": "Its captain is Okafor.", "Okafor": "She comes from Lagos.", "Petrel?": "A bird."}


@pytest.fixture
def arguments(tmp_path):
    passages = [{"title": t, "text": text, "supporting": "?" not in t} for t, text in ARTICLES.items()]
    row = {"question": QUESTION, "answer": "Lagos", "type": "bridge", "passages": passages}
    (path := tmp_path / "questions.jsonl").write_text(json.dumps(row))
    return [str(path), "--half", ["dev", "test"][digest(QUESTION) % 2], "--out", str(tmp_path / "runs.jsonl")]


def test_each_method_sees_only_what_it_found_and_a_second_run_asks_nothing(arguments, monkeypatch, capsys):
    asked = []

    def reader(messages):
        asked.append(last := messages[-1]["content"])
        if len(messages) == 1:
            return "Answer: Lagos" if "Lagos" in last else "Answer: Leeds"
        if "Lagos" in last:
            return "Final Answer: lagos. [Okafor.md]"
        return f"Action: search_files\nAction Input: {'Okafor' if 'Okafor' in last else 'captain'}"

    monkeypatch.setattr(retrieval, "get_model", lambda name: as_model(reader))
    for _ in range(2):
        retrieval.main(arguments)
        out = capsys.readouterr().out
        assert "no search, bridge:  0 of 1" in out and "one search, bridge:  0 of 1" in out
        assert "ReAct, bridge:  1 of 1" in out and len(asked) == 5
    assert "Okafor" not in asked[0] and "Its captain is Okafor." in asked[1]


def test_the_search_alone_misses_the_second_hop(arguments, capsys):
    retrieval.main([*arguments, "--search-only"])
    out = capsys.readouterr().out
    assert "3 articles" in out and "10 results: both in 0 of 1" in out and "at least one in 1" in out


def test_exact_match_forgives_form_and_nothing_else():
    assert retrieval.normal("The U.S. Navy [a.md]") == retrieval.normal("us navy")
    assert retrieval.normal("It is Lagos") != retrieval.normal("Lagos")
