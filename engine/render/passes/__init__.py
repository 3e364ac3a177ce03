"""The steps of drawing a `Scene`, one module each. `renderer` puts them in order."""
