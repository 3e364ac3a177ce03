"""The stock ships, one to a file."""
