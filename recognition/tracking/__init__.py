"""Follows cards from frame to frame."""
