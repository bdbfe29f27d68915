import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from react_course.cli import main
from react_course.publishing.excerpts import excerpt
from react_course.publishing.notebook_files import read, write
from react_course.publishing.stubs import UNWRITTEN, stub_of

FROM = "# From react_course/agent/prompt.py: exchange"
ANSWER = "def double(n):\n    # stub: return ____\n    return 2 * n"


@pytest.mark.parametrize(
    "solution, stub",
    [
        ("a\n  # stub: ____\n  secret\nb", "a\n  ____\nb"),
        ("# stub: if a:\n# stub:     b\nsecret", "if a:\n    b"),
        ("a\n# stub:\nsecret\nb", "a\nb"),
        ("  # BEGIN SOLUTION\n  secret\n\n  secret\n  # END SOLUTION\nb", f"  {UNWRITTEN}\nb"),
        ("# stub: a\n# BEGIN SOLUTION\nsecret\nsecret\n# END SOLUTION\nb", "a\nb"),
    ],
)
def test_markers(solution, stub):
    assert stub_of(solution) == stub


@pytest.mark.parametrize(
    "solution",
    [
        "# BEGIN SOLUTION\nx",
        "x\n# END SOLUTION",
        "#stub: a\nx",
        "x  # stub: a",
        "# Begin solution\nx",
        "# stub: a",
    ],
)
def test_a_slip_in_a_marker_is_refused_lest_it_leak_the_answer(solution):
    with pytest.raises(ValueError):
        stub_of(solution)


def test_an_excerpt_keeps_decorators_and_comments(tmp_path):
    wanted = "A = 1  # one\nB: int = 2\n\n\n# Why.\n@cache\ndef f():\n    return A"
    (tmp_path / "code.py").write_text(f"import x\n\n{wanted}\n\n\nC = 3\n", encoding="utf-8")
    assert excerpt("# From code.py: A, B, f\nold", tmp_path) == f"# From code.py: A, B, f\n{wanted}"
    with pytest.raises(ValueError, match="does not define g"):
        excerpt("# From code.py: g", tmp_path)


@pytest.fixture
def solutions(tmp_path):
    path = tmp_path / "solutions" / "99_sample.ipynb"
    path.parent.mkdir()
    cells = [
        new_code_cell(ANSWER),
        new_markdown_cell("**Why it works.** 2 * n"),
        new_code_cell("print(6 * 7)"),
    ]
    write(path, new_notebook(cells=cells))
    return path


def edit(path, old, new):
    notebook = read(path)
    notebook.cells[0].source = notebook.cells[0].source.replace(old, new)
    write(path, notebook)


def test_exercises_are_built_with_outputs_and_never_over_a_learners_work(solutions, capsys):
    exercises, check = (
        solutions.parent.parent / "exercises" / solutions.name,
        ["build", "--check", str(solutions)],
    )
    assert main(check) == 1
    assert not exercises.exists()
    assert main(["build", str(solutions)]) == 0
    assert "2 * n" not in exercises.read_text(encoding="utf-8")
    assert read(exercises).cells[-1].outputs[0].text == "42\n"
    assert main(check) == 0

    edit(solutions, "return ____", "return ____ * n")
    assert main(check) == 1
    edit(exercises, "____", "n + n")
    for work in (exercises.read_bytes(), b"half a notebook"):
        exercises.write_bytes(work)
        assert main(["build", str(solutions)]) == 0
        assert exercises.read_bytes() == work
        assert "is kept" in capsys.readouterr().out


def test_a_from_cell_is_filled_and_an_edit_to_it_is_kept(tmp_path):
    lesson = tmp_path / "lesson.ipynb"
    write(lesson, new_notebook(cells=[new_code_cell(FROM)]))
    assert main(["build", "--check", str(lesson)]) == 1
    assert main(["build", str(lesson)]) == main(["build", "--check", str(lesson)]) == 0
    assert "def exchange(" in read(lesson).cells[0].source
    nbformat.validate(read(lesson))
    edit(lesson, "def exchange(", "def my_exchange(")
    main(["build", str(lesson)])
    assert "def my_exchange(" in read(lesson).cells[0].source
    assert main(["build", "--check", str(lesson)]) == 1
