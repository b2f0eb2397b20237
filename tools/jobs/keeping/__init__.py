"""Keeping the catalogue true: saving, publishing and undoing, and what a person has decided."""
