"""The user's work as frozen data, and its forms as a link, a file and what the browser keeps."""
