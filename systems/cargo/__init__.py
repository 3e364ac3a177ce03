"""Mining, canisters, the hold, and what changes hands between docked ships."""
