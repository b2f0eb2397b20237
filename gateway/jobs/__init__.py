"""What the job pack adds to the console and to the `jobgate` command."""
