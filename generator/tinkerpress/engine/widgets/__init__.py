"""Dice rollers and odds look-ups that CSS evaluates. See docs/roller.md and docs/odds.md."""
