"""For the ways in that need an event loop or a web server. The studio borrows the server."""
