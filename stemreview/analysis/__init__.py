"""Where outcomes meet verdicts."""
