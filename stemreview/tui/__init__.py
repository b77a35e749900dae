"""The terminal app."""

from stemreview.tui.app import Launch, run

__all__ = ["Launch", "run"]
