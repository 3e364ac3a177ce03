"""The stock items, one to a file."""
