"""Trees drawn for a terminal, a page or a paper."""
