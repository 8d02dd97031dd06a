"""Turns the referee's reasons into sentences, for the pages and the command line alike."""
