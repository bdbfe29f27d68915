"""The subcommands of `react-course` that have no other home. cli.py lists them all."""
