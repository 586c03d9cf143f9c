"""Sentences in, parses out, in order."""
