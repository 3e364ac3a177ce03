"""The built-in bundle, as content files."""
