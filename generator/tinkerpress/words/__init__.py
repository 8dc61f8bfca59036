"""Word lists: parsing, exporting and seeded sampling."""
