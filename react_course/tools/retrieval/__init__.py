"""Search in a folder of text files, for answers that cite their sources."""

from pathlib import Path

HANDBOOK = Path(__file__).parent / "handbook"  # the made-up documents of lesson 13
