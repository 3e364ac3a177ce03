"""RON text to a tree of values with positions. It knows nothing of what the values mean."""
