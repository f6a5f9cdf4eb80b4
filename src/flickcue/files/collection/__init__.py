"""Step 4, for many files: which gesture, user and session each recording is of. Also the way back, export."""
