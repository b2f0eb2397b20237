"""What the job agents understand with no model: commands, and a few plain sentences."""
