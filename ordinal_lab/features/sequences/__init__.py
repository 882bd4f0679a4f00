"""Sequences: tagging every word of a sentence at once."""
