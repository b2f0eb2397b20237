"""Changes to the job tables that a start cannot make by itself. See docs/packs.md."""
