"""Solvers for the problem that most models share: a regularised vector and many weighted hinge losses."""
