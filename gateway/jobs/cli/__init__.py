"""The subcommands of the job pack, each named `command`."""
