"""What the configured modules bring to the gateway."""
