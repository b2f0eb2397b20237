"""A résumé: reading it into the profile, rewriting it truthfully, and making a document of it."""
