"""Step 1: the files under a path, and which of them make one recording."""
