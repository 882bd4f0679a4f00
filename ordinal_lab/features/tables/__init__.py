"""What the pages that take a table share: opening a file, and the choices about it."""
