"""Numbers, units and formulas: how they are read, and when two are equal."""
