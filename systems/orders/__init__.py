"""What a pilot can ask of a ship, by key or by order."""
