"""The experiments of the 2004 and 2011 papers."""
