"""Settle whether each exact-match failure is the model's or the scoring algorithm's."""
