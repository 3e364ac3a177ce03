"""Each parser alone, on small inputs, so that it can be run hundreds of thousands of times."""
