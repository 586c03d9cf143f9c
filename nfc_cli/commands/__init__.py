"""One module a subcommand: read options, call core, hand the result to a report."""
