"""Find answers that are the same beyond what the stubs explain."""

import ast
import hashlib

from react_course.grading.code import Code, Statement, parse
from react_course.grading.lessons import Lesson

FEWEST_LINES = 12  # of a student's own. Short right answers are alike by nature.


def shape_of(definition: Statement) -> str:
    """Its code without comments, docstrings or layout, and with its variables numbered."""
    tree = parse(definition.source)
    variables = [
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    ]
    numbers = {name: f"v{number}" for number, name in enumerate(dict.fromkeys(variables))}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = numbers.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = numbers[node.arg]
        elif isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree)


def fingerprint(lesson: Lesson, code: Code) -> str:
    """The same for notebooks with the same answers, and empty if those hold too little to tell."""
    given = {line for statement in lesson.given.statements for line in statement.source.splitlines()}
    answers = [
        definitions[-1]
        for name in lesson.answers.values()
        if (
            definitions := [
                s for s in code.statements if s.defines(name) and set(s.source.splitlines()) - given
            ]
        )
    ]
    if sum(line not in given for answer in answers for line in answer.source.splitlines()) < FEWEST_LINES:
        return ""
    try:
        return hashlib.sha256(ascii(list(map(shape_of, answers))).encode()).hexdigest()
    except RecursionError:  # one student's deeply nested code must not stop the class's grading
        return ""
