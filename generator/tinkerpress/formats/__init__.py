"""Readers for file formats and markup. They know nothing of campaigns or game systems."""
