"""`react-course grade`. Start reading at command.py; docs/grading.md gives the rules."""
