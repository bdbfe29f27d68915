"""Decide which of a notebook's statements to run, and when to check each answer."""

import ast
from dataclasses import dataclass

from react_course.grading.code import Code, Statement
from react_course.grading.lessons import Lesson

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
COLAB_ONLY = ("import google.colab", "from google.colab")


@dataclass(frozen=True)
class Check:
    id: str
    name: str


@dataclass(frozen=True)
class Plan:
    preamble: list[str]  # the course's imports, and whatever else of its code the student has deleted
    steps: list[Statement | Check]  # in the notebook's order
    checks: list[Check]  # of every exercise that was attempted, to run last
    own: set[str]  # the statements that the student wrote or changed


def is_wanted(statement: Statement, own: set[str], rewritten: set[str]) -> bool:
    if statement.asks("check") or statement.asks("hint") or statement.source.startswith(COLAB_ONLY):
        return False
    if statement.source in own:
        return True
    if isinstance(statement.node, IMPORTS):  # the preamble has run it
        return bool(statement.names & rewritten)
    if isinstance(statement.node, DEFINITIONS):  # a spare copy of a stub must not replace an answer
        return not statement.names & rewritten
    return bool(statement.names)  # the course's demonstrations earn no marks


def attempted(lesson: Lesson, code: Code, rewritten: set[str]) -> list[Check]:
    """The exercises of which the student has changed the cell, or renamed the answer."""
    renamed = dict(filter(None, (statement.asks("check") for statement in code.statements)))
    checks = []
    for id, name in lesson.answers.items():
        cells = {statement.cell for statement in lesson.given.statements if name in statement.names}
        names = {
            n for statement in lesson.given.statements if statement.cell in cells for n in statement.names
        }
        if renamed.get(id) in rewritten - set(lesson.answers.values()):
            checks.append(Check(id, renamed[id]))
        elif names & rewritten:
            checks.append(Check(id, name))
    return checks


def overwrites(before: list[Statement], after: list[Statement]) -> bool:
    made = {name: statement.source for statement in before for name in statement.names}
    return any(made.get(name, later.source) != later.source for later in after for name in later.names)


def plan_for(lesson: Lesson, code: Code) -> Plan:
    present = {statement.source for statement in code.statements}
    own = present - {statement.source for statement in lesson.given.statements}
    rewritten = {name for statement in code.statements if statement.source in own for name in statement.names}
    checks = attempted(lesson, code, rewritten)
    preamble = [
        given.source
        for given in lesson.given.statements
        if isinstance(given.node, IMPORTS) or (given.names and given.source not in present)
    ]
    steps: list[Statement | Check] = []
    for place, statement in enumerate(code.statements):
        if is_wanted(statement, own, rewritten):
            steps.append(statement)
        elif (
            (asked := statement.asks("check"))
            and (check := Check(*asked)) in set(checks) - set(steps)
            and overwrites(code.statements[:place], code.statements[place:])
        ):
            steps.append(check)  # what passes under Run All keeps its mark if a later cell reuses a name
    return Plan(preamble, steps, checks, own)
