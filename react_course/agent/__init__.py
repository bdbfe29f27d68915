"""What the course teaches. It imports nothing else of the project, so you can copy it into your own.

Start with loop.py, which holds the loop and puts the other parts around it: prompt, parser, tools,
safeguards and trace. The rest serve those, and can wait until you meet their names.
"""
