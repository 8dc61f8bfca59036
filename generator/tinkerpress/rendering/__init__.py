"""Turning rules, tables and prose into HTML, for the site and for paper alike."""
