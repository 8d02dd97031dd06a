"""Runs the camera: takes frames, has them recognised, and tells the session."""
