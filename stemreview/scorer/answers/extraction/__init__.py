"""Where a response commits to its answer. Every result is a slice of the raw text."""
