"""Films a game without a display. `recorder` does so as it is played, and the bench's workers afterwards."""
