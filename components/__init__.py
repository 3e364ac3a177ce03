"""The state of a game as plain data, and the arithmetic under it. Imports no other layer."""
