"""Widgets to play with. Each runs the real parser or the real loop."""
