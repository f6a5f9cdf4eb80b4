"""A phone's browser as a sensor: the page, and the HTTPS server that it sends to."""
