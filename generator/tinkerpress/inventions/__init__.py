"""Reading and exporting a campaign's inventions."""
