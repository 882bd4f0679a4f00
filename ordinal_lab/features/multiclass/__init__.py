"""Multi-class: the same points, as classes with no order."""
