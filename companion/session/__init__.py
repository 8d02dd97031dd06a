"""The game in play: the one writer of the log, which the camera and the dashboard both talk to."""
