"""Guided lessons. They are data: see content/ and docs/teaching.md."""
