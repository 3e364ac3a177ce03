"""The stock stations, one to a file."""
