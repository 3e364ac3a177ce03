"""The stock start roles, one to a file."""
