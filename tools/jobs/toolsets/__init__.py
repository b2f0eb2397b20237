"""The tools that take a query in words beside their typed arguments, and so need `offline`."""
