"""What a page reads a table for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Purpose:
    """What a table is read for: two columns `on_plane`, documents with `queries`, or all its features."""

    on_plane: bool = False
    queries: bool = False
    needs_order: bool = True


PLANE = Purpose(on_plane=True)
FEATURES = Purpose()
DOCUMENTS = Purpose(queries=True)
