"""What each seat senses, what it remembers of what it has lost, and what it may call things."""
