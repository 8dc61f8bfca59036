"""Invention rules for tabletop games, as a reference site and a print kit."""
