"""Recordings and everything that recognises them. No files, sockets or clocks."""
