"""Checks and quiz items: one file a lesson, named lesson_NN.py. See docs/contributing.md."""
