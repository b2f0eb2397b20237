"""An installation: reading and writing its configuration, and opening and copying its data."""
