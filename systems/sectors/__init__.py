"""A generated world: what its seed puts in each sector, what is loaded, and what it remembers."""
