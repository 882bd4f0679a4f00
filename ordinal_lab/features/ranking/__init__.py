"""Search ranking: ordering the documents of each query."""
