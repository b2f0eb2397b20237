"""The HTTP server, and what it serves besides the console."""
