"""The user's work as frozen data, and how it is written to a link, a file and the browser's storage."""
