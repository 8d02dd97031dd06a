"""Finds and names cards in pictures. It takes opaque ids and knows no rule. Every name here is private."""
