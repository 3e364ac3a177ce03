"""What `bench play`, `bench replay` and `bench plays` do."""
