"""From what a sender prints to SI units on a steady clock. The ways in share it."""
