"""Your data: how well the model does on a whole table."""
