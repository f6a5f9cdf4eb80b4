"""Teach, try and bind in the browser, on the same live loop as `run`."""
