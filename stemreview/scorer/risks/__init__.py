"""Risky passes: those where a stage or a loose match rule may have changed the meaning."""
