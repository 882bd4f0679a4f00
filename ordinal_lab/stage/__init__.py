"""The browser modules in static/, which draw views and send events."""
