"""What a seat does for the stations of a generated world: jobs, fines, and the goal of its start role."""
