"""Keeping a profile and a résumé, and what follows from them: matches, gaps and rewrites."""
