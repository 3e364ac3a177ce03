"""The picture. `builder` reads a game into a `Scene`, `renderer` draws one, and `picture` joins the two."""
