"""What fills a scene: spawning, rocks, areas and lifetimes."""
