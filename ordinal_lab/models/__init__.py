"""Fits, and what is worked out from them: forces, comparisons, errors, intervals and their wording."""
