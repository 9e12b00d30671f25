"""The subcommands of a TA's term."""
