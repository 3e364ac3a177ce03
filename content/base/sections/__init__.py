"""The stock sections, one to a file."""
