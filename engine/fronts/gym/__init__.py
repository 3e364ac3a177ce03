"""The seeded tasks as Gymnasium environments. `engine.env` registers them."""
