"""What the course teaches. It imports nothing else of the project, so you can copy it into your own.

Read it in this order: prompt, parser, tools, model, trace, safeguards, guarded, protocols, loop.
The other files serve those, and can wait until you meet their names.
`aids/` holds what a small model needs on top of those.
"""
