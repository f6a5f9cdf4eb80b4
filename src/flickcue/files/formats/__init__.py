"""Step 2: a file of any format as a table of columns with a meaning."""
