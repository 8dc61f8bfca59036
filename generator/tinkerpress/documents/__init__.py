"""Printed documents: worksheets, handouts, cards, kits and the book."""
