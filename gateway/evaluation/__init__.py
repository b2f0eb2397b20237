"""`jobgate eval`: playing scenes with a real model, and judging what was stored and shown."""
