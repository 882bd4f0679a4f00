"""Read the bytes of a file, as people really save it, into named and typed columns."""
