"""The JSON file that describes a game, and the lines that `replay` and `watch` print for it."""
