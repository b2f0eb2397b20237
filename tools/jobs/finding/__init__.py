"""Finding jobs in the catalogue: what is asked for, what is indexed, and which come first."""
