"""Examine one notebook in two processes: the student's code in one, and the checks in the other.

sitting.py starts and watches both. desk.py is the student's side, and examiner.py is the teacher's.
link.py carries calls between them, and sharing.py decides what a value looks like on the other side.
"""
