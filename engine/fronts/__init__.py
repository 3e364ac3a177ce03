"""The ways to drive a game. Each feeds the one input registry."""
