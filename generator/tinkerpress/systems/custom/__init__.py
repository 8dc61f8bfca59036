"""A system that a GM describes in one TOML file. docs/custom-reference.md gives the format."""
