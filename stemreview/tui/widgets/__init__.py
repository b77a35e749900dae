"""Widgets that draw lines of plain values, and know nothing of the review."""
