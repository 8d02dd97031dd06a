"""Brings cards in from typed values, tables and set files, and writes them out again."""
