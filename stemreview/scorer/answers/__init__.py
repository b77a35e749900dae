"""Finds the answer that a response commits to, and matches it by the kind of the reference.

The catalogue imports these modules when a stage or the rule first runs, since their patterns take a while
to compile.
"""
