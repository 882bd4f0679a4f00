"""The static host: a folder for any web server, whose engine runs in the browser."""
