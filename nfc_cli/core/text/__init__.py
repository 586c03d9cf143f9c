"""Tokens with offsets, and sentences."""
