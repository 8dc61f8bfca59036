"""Rules, prose, precomputed tables and the built-in word table."""
