"""The page that runs `ordinal_lab.experiments`."""
