"""What every part of the bench uses: errors, signals, safe text, and the masking of keys."""
