"""A camera referee for an animal card game. The `companion` command is public; every Python name is private."""
