"""Text to typed definitions: the RON grammar, the schema, merging and lint. `base/` is the stock content."""
