"""Short texts, dates and data: how they are read, and when an answer gives them."""
