"""Reference pilots. Each flies through the referee's socket and reads only the view."""
