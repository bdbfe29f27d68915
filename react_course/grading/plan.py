"""Decide which of a notebook's statements to run."""

import ast
from dataclasses import dataclass

from react_course.grading.code import DEFINITIONS, Code, Statement
from react_course.grading.lessons import Lesson

IMPORTS = (ast.Import, ast.ImportFrom)
COLAB_ONLY = ("import google.colab", "from google.colab")


@dataclass(frozen=True)
class Plan:
    preamble: list[str]  # the course's imports, and whatever else of its code the student has deleted
    steps: list[Statement]  # in the notebook's order
    own: set[str]  # the statements that the student wrote or changed
    rewritten: set[str]  # the names that those define


def is_wanted(statement: Statement, own: set[str], rewritten: set[str]) -> bool:
    if statement.source.startswith(COLAB_ONLY):
        return False
    if statement.source in own or statement.asks("check"):
        return True
    if isinstance(statement.node, IMPORTS):  # the preamble has run it
        return bool(statement.names & rewritten)
    if isinstance(statement.node, DEFINITIONS):  # a spare copy of a stub must not replace an answer
        return not statement.names & rewritten
    return bool(statement.names)  # the course's demonstrations earn no marks


def plan_for(lesson: Lesson, code: Code) -> Plan:
    present = {statement.source for statement in code.statements}
    own = present - {statement.source for statement in lesson.given.statements}
    rewritten = {name for statement in code.statements if statement.source in own for name in statement.names}
    preamble = [
        given.source
        for given in lesson.given.statements
        if isinstance(given.node, IMPORTS) or (given.names and given.source not in present)
    ]
    return Plan(preamble, [s for s in code.statements if is_wanted(s, own, rewritten)], own, rewritten)
