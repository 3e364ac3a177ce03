"""The state of a game as plain data, and the arithmetic and wording under it. Imports no other layer."""
