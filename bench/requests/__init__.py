"""What an agent may ask, and how a line of its JSON is read."""
