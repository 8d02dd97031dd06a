"""Turns a card that nobody knows into one of the catalogue."""
