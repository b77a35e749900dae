"""Strings only: stages, match rules, pipelines and diffs."""
