"""Decides from the pixels whether a proposal is right."""
