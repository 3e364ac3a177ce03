"""The built-in scenarios, as content files."""
