"""The types and arithmetic that every system is built from."""
