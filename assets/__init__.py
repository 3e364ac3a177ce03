"""Files that ship in the wheel."""
