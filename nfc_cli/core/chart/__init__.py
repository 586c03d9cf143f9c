"""Algorithms over span scores, in NumPy alone."""
