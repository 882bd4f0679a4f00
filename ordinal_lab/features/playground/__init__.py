"""The Playground: one model on the points."""
