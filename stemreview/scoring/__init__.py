"""Outcomes, causes and risks for whole datasets. Nothing here knows of people or verdicts."""
