"""The tools that still take a query in words, which the grammar in `offline` reads."""
