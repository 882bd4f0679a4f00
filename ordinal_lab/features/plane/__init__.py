"""What the pages with a plane share: its data, the events that edit it, its fits and its views."""
