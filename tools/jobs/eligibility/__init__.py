"""Who may apply: reading the conditions of a post, and judging a student by them."""
