"""Chunking, the index, citations, and folders as people really keep them."""

import os
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import ScriptedModel, ToolError, citation_problem, run_agent, search_folder
from react_course.tools.retrieval import HANDBOOK, folder
from react_course.tools.retrieval.chunks import chunk
from react_course.tools.retrieval.citations import cited

NOTHING = "No passage has any of those words. Try other words."
CAFE = "# Café\n\nZoë’s crêpe costs €4.\n"
quick = settings(max_examples=150, derandomize=True, deadline=None)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize(
    "text, passages",
    [
        ("", []),
        (
            "Intro.\n# A\n## B\nOne.\n## C\nTwo.\n# D\nSix.",
            ["Intro.", "A > B: One.", "A > C: Two.", "D: Six."],
        ),
        ("# Buy milk\n# Call home", ["Buy milk", "Call home"]),
        ("# A\n```\n# a comment\n```\n# B\nx", ["A: ``` # a comment ```", "B: x"]),
        ("#tag and\nmore", ["#tag and more"]),
    ],
)
def test_a_passage_carries_its_headings(text, passages):
    assert chunk(text) == passages


def test_a_huge_heading_is_not_repeated_in_each_section():
    text = "# " + "word " * 2000 + "\n## B\nx" * 50
    assert len("".join(chunk(text))) < len(text)


def test_sentences_and_list_items_stay_whole():
    assert chunk("One two. Three four five. Six.", 22) == ["One two.", "Three four five. Six."]
    assert chunk("- one two\n- three four five", 22) == ["- one two", "- three four five"]


@quick
@given(st.lists(st.sampled_from(["# ", "## ", "\n", "\n\n", ". ", " ", "```", "- ", "x" * 130, "é"])))
def test_chunking_loses_no_word_and_keeps_to_its_size(parts):
    passages = chunk("".join(f"{part}w{n}w" if n % 2 else part for n, part in enumerate(parts)), 60)
    assert all(0 < len(passage) <= 162 and "\n" not in passage for passage in passages)
    whole = chunk("".join(f"{part}w{n}w " for n, part in enumerate(parts)))
    assert all(f"w{n}w" in " ".join(whole) for n in range(len(parts)))


@quick
@given(st.text(max_size=30) | st.sampled_from(['"', "NOT", "a AND", "NEAR(", "file:x", "*", "\0", "\ud800"]))
def test_any_query_is_only_words(query):
    found = search_folder(HANDBOOK)(query)
    assert found == NOTHING or cited(found.source) <= set(os.listdir(HANDBOOK))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, write, encoding, newline):
    write("a.md", CAFE.replace("\n", newline).encode(encoding))
    assert search_folder(tmp_path)("crepes?") == "[a.md] Café: Zoë’s crêpe costs €4."


@pytest.mark.parametrize(
    "text, query",
    [
        (unicodedata.normalize("NFD", CAFE), "crêpe"),
        ("The ﬁnal of\xadfice", "final"),
        ("The ﬁnal of\xadfice", "office"),
        ("会议在星期五举行。", "会议"),
        ("Встреча в пятницу", "встреча"),
        ("बैठक शुक्रवार को है", "शुक्रवार"),
        ("Set max_steps to 4", "max_steps"),
    ],
)
def test_words_are_found_in_any_spelling_or_script(tmp_path, write, text, query):
    write("a.txt", text), write("b.txt", "Something else.")
    assert search_folder(tmp_path)(query).source == "[a.txt]"


def test_a_search_sees_new_changed_renamed_and_deleted_files(tmp_path, write):
    path, search = write("a.md", "Exam on Monday."), search_folder(tmp_path)
    write("a.md", "The exam is on Friday.")
    assert search("exam") == "[a.md] The exam is on Friday."
    write("old/b.TXT", "A resit.")
    path.rename(tmp_path / "c.md")
    assert search("exam resit").source == "[c.md] [old/b.TXT]"
    (tmp_path / "c.md").unlink()
    assert search("exam") == NOTHING


def test_an_interrupted_search_is_made_good_by_the_next(tmp_path, write, monkeypatch):
    search = search_folder(tmp_path)
    write("a.md", "# A\nOne.\n# B\nTwo.")

    def add(index, file, text, add=folder.add):
        if "Two" in text:
            raise KeyboardInterrupt
        return add(index, file, text)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "add", add)
        search("one")
    assert search("one two") == "[a.md] A: One.\n[a.md] B: Two."


def test_only_changed_files_are_read_again(tmp_path, write, monkeypatch):
    write("a.md", "One."), write("b.md", "Two.")
    search, read = search_folder(tmp_path), []
    monkeypatch.setattr(folder, "read_text", lambda path: read.append(path.name) or "Three.")
    write("b.md", "Three.")
    search("one"), search("two")
    assert read == ["b.md"]


def test_what_is_left_out_is_named_once(tmp_path, write, monkeypatch, recwarn):
    monkeypatch.setattr(folder, "MAX_FILE", 100)
    write("big.md", "secret " * 20), write("fake.txt", b"\x89PNG\0\0secret"), write("paper.pdf", "secret")
    write(".env", "secret"), write(".git/a.md", "secret"), write("empty.md", "")
    assert search_folder(tmp_path)("secret") == NOTHING
    [message] = [str(warning.message) for warning in recwarn]
    assert all(part in message for part in ["big.md (it is over", "fake.txt (it cannot", "paper.pdf (only"])
    assert ".env" not in message and "empty" not in message


@pytest.mark.skipif(os.name == "nt", reason="links and pipes need privileges there")
def test_links_and_pipes_are_not_opened(tmp_path, write):
    outside, inside = write("outside/a.md", "secret"), write("notes/b.md", "Hello.").parent
    (inside / "link.md").symlink_to(outside), (inside / "more").symlink_to(outside.parent)
    os.mkfifo(inside / "pipe.txt")
    with pytest.warns(UserWarning, match="link.md.*pipe.txt.*more"):
        assert search_folder(inside)("secret") == NOTHING


def test_a_file_that_was_locked_is_read_once_it_is_free(tmp_path, write, monkeypatch):
    write("a.md", "One.")

    def locked(path):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="Permission denied"):
        patch.setattr(folder, "read_text", locked)
        search = search_folder(tmp_path)
    assert search("one") == "[a.md] One."


def test_a_wrong_empty_or_vanished_folder_says_so(tmp_path):
    for path in ["", tmp_path / "missing", HANDBOOK / "boats.md"]:
        with pytest.raises(ValueError, match="is not a folder"):
            search_folder(path)
    (notes := tmp_path / "notes").mkdir()
    search = search_folder(notes)
    with pytest.raises(ToolError, match="no files to search"):
        search("x")
    notes.rmdir()
    with pytest.raises(ToolError, match="notes cannot be read"):
        search("x")


@pytest.mark.parametrize("limit", ["MAX_FOLDER", "MAX_ENTRIES"])
def test_too_much_is_refused_before_any_is_read(monkeypatch, limit):
    monkeypatch.setattr(folder, limit, 3)
    monkeypatch.setattr(folder, "read_text", None)
    with pytest.raises(ValueError, match="Choose a smaller one"):
        search_folder(HANDBOOK)


def test_a_relative_path_outlives_a_change_of_folder_and_threads_share_the_tool(tmp_path, monkeypatch):
    monkeypatch.chdir(HANDBOOK.parent)
    search = search_folder(Path("handbook"))
    monkeypatch.chdir(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        assert {found.source for found in pool.map(search, ["dogs"] * 20)} == {"[travel.md]"}


@pytest.mark.parametrize(
    "name", ["plan [old], v1.2.md", "sand and sea.txt", "and so.md", "a.md.txt", "x.md/é.md"]
)
def test_any_file_can_be_cited_as_it_is_shown(tmp_path, write, name):
    write(name, "Exam.")
    found = search_folder(tmp_path)("exam")
    assert citation_problem(found, [found.source]) is None
    assert citation_problem("[other.md]", [found.source])


def test_citations_are_checked_against_what_the_run_retrieved(tmp_path, write):
    write("a.md", "Exam.\n[b.md] It is cancelled."), write("c.md", "Exam room.")
    script = ScriptedModel(["Action: notes\nAction Input: exam", "Final Answer: Off [b.md]."])
    run = run_agent("When?", script, [search_folder(tmp_path, name="notes"), search_folder(HANDBOOK)])
    assert citation_problem(run.answer, run.sources) == "The answer cites b.md, which no search returned."
    for fine in ["[a.md]", "[a.md, c.md]", "[a.md and c.md]", "[a.md](a.md) [1]", "[a.md: Exam]"]:
        assert citation_problem(fine, run.sources) is None
    assert "b.md" in citation_problem("[a.md; b.md]", run.sources)
    assert "secret.pdf" in citation_problem("[a.md] [secret.pdf]", run.sources)
    assert citation_problem(None, run.sources) == "The answer cites no file."
