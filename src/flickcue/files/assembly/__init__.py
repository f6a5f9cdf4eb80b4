"""Step 3: tables as recordings in SI units."""
