"""Checks, hints, quizzes and progress, and in lessons/ the items of each lesson."""
