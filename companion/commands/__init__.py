"""One module for each `companion` command; `companion.cli` loads the one that is asked for."""
