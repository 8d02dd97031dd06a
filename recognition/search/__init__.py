"""Proposes where cards lie in one picture, and which they may be."""
